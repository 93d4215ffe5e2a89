import { byText, pick, unique } from "@/lib/base/collections";
import { RESOURCE_TYPES } from "@/lib/catalog/types";
import { align } from "@/lib/diff/align";
import { NOT_SET, showCell } from "@/lib/diff/display";
import { differs, keyOf, rowsWhere } from "@/lib/diff/rows";
import type { SnapshotChange } from "@/lib/model/findings/views";
import type { Context } from "../context";
import { absenceOf, type Live, liveResources, resourceKeyOf } from "../live";
import { maskOf, secretsOf } from "../masking";
import { liveAttributesOf, surroundingsOf } from "../subject";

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
  const mask = maskOf([...secretsOf(from, key), ...secretsOf(to, key)]);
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
  const guarded = fields.map((field) => ({ ...field, ...mask(pick(field, "from", "to")) }));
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
