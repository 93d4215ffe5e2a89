import { diskSnapshots } from "@/lib/catalog/listings/disk-snapshots";
import { testRule } from "@/tests/support/rules";
import { snapshotUnavailable } from "./snapshot-unavailable";

testRule(snapshotUnavailable, {
  fires: "launch-snapshot-gone",
  says: /snap-05ae1f17feb90a923/,
  nearMiss: "launch-snapshot-of-shared-image",
  unreadable: diskSnapshots,
});
