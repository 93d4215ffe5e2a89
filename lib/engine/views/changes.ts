// What AWS changed between two snapshots.

import { byText, pick } from "@/lib/base/collections";
import { align } from "@/lib/diff/align";
import { NOT_SET, showCell } from "@/lib/diff/display";
import { differs, keyOf, rowsWhere } from "@/lib/diff/rows";
import type { SnapshotChange } from "@/lib/model/findings/views";
import { awsAttributesOf, surroundingsOf } from "../comparison";
import type { Estate } from "../estate";
import { maskOf, secretsOf } from "../masking";
import type { LiveResource } from "../resource";
import { absenceOf } from "../resources";
import { dependencyChanges } from "./dependency-changes";

type Fields = SnapshotChange["fields"];

const runningIn = (estate: Estate): Map<string, LiveResource> =>
  new Map(
    estate.resources.flatMap((resource) =>
      resource.live && !resource.live.ended ? [[resource.key, resource as LiveResource]] : [],
    ),
  );

function fieldsBetween([from, was]: [Estate, LiveResource], [to, is]: [Estate, LiveResource]): Fields {
  if (JSON.stringify(was.live.source ?? was.live.item) === JSON.stringify(is.live.source ?? is.live.item)) return [];
  const rows = align(
    is.definition.fields,
    { before: awsAttributesOf(from, was), after: awsAttributesOf(to, is) },
    surroundingsOf(to, { ...is, stored: undefined }),
  );
  const mask = maskOf([...secretsOf(from, is.key), ...secretsOf(to, is.key)]);
  const fields = rowsWhere(rows, (row) => differs(row, "before", "after")).map((row) => ({
    key: keyOf(row),
    ...mask({ from: showCell(row, "before") ?? NOT_SET, to: showCell(row, "after") ?? NOT_SET }),
  }));
  const versions = {
    key: "latest_version",
    from: String(was.live.item.LatestVersionNumber),
    to: String(is.live.item.LatestVersionNumber),
  };
  return versions.from === versions.to ? fields : [versions, ...fields];
}

function resourceChanges(from: Estate, to: Estate): SnapshotChange[] {
  const [before, after] = [runningIn(from), runningIn(to)];
  return [...new Map([...before, ...after])]
    .sort(([a], [b]) => byText(a, b))
    .flatMap(([key, resource]): SnapshotChange[] => {
      const [was, is] = [before.get(key), after.get(key)];
      const about = { ...pick(resource, "key", "type", "name", "region"), fields: [] };
      if (!was || !is) {
        const isKnownAbsent =
          absenceOf((was ? to : from).world, resource.definition, resource.region, resource.live.id).status === "gone";
        return [{ ...about, change: isKnownAbsent ? (was ? "removed" : "added") : "not-read" }];
      }
      if (was.live.unread || is.live.unread) return [{ ...about, change: "not-read" }];
      const fields = fieldsBetween([from, was], [to, is]);
      return fields.length > 0 ? [{ ...about, change: "changed", fields }] : [];
    });
}

/** What one of them could not list is neither added nor removed. */
export const changesBetween = (from: Estate, to: Estate): SnapshotChange[] => [
  ...resourceChanges(from, to),
  ...dependencyChanges(from, to),
];
