import { byText, unique } from "@/lib/model/collections";
import type { SnapshotChange } from "@/lib/model/views";
import { RESOURCE_TYPES } from "@/lib/resources";
import { align } from "@/lib/resources/align";
import { NOT_SET, showCell } from "@/lib/resources/display";
import { differs, keyOf, rowsWhere } from "@/lib/resources/rows";
import type { Context } from "../context";
import { masked } from "../draft";
import { absenceOf, type Live, liveResources, resourceKeyOf } from "../live";
import { liveAttributesOf, secretTextsOf, surroundingsOf } from "../subject";

const livesOf = ({ world }: Context): Map<string, Live> =>
  new Map(
    liveResources(world)
      .filter((live) => !live.ended)
      .map((live) => [resourceKeyOf(live.type, live.region, live.id), live]),
  );

function fieldsBetween(key: string, [from, was]: [Context, Live], [to, is]: [Context, Live]): SnapshotChange["fields"] {
  if (JSON.stringify(was.source()) === JSON.stringify(is.source())) return [];
  const holderOf = (live: Live) => ({
    type: live.type,
    key,
    address: live.id,
    name: live.name,
    region: live.region,
    live,
  });
  const around = surroundingsOf(to.world, holderOf(is));
  const rows = align(
    RESOURCE_TYPES[is.type].fields,
    { before: liveAttributesOf(was, surroundingsOf(from.world, holderOf(was))), after: liveAttributesOf(is, around) },
    around,
  );
  const secrets = [from, to].flatMap((context) =>
    (context.byKey.get(key) ?? []).flatMap((subject) => secretTextsOf(subject, context.keyer)),
  );
  const fields = rowsWhere(rows, (row) => differs(row, "before", "after")).map((row) => ({
    key: keyOf(row),
    from: showCell(row, "before") ?? NOT_SET,
    to: showCell(row, "after") ?? NOT_SET,
  }));
  const versions = {
    key: "latest_version",
    from: String(was.item.LatestVersionNumber),
    to: String(is.item.LatestVersionNumber),
  };
  // Where either value is a secret, the other is the same setting's.
  const guarded = fields.map((field) => {
    const shown = masked(field, secrets);
    return shown.from === field.from && shown.to === field.to
      ? field
      : { key: field.key, from: "(sensitive)", to: "(sensitive)" };
  });
  return versions.from === versions.to ? guarded : [versions, ...guarded];
}

/** What AWS changed between two snapshots. What one of them could not list is neither added nor removed. */
export function changesBetween(from: Context, to: Context): SnapshotChange[] {
  const [before, after] = [livesOf(from), livesOf(to)];
  return unique([...before.keys(), ...after.keys()])
    .sort(byText)
    .flatMap((key): SnapshotChange[] => {
      const [was, is] = [before.get(key), after.get(key)];
      const live = is ?? was;
      if (!live) return [];
      const about = { key, type: live.type, name: live.name, region: live.region, fields: [] };
      if (!was || !is) {
        const isKnownAbsent = absenceOf((was ? to : from).world, live.type, live.region, live.id).status === "gone";
        return [{ ...about, change: isKnownAbsent ? (was ? "removed" : "added") : "not-read" }];
      }
      if (was.unread || is.unread) return [{ ...about, change: "not-read" }];
      const fields = fieldsBetween(key, [from, was], [to, is]);
      return fields.length > 0 ? [{ ...about, change: "changed", fields }] : [];
    });
}
