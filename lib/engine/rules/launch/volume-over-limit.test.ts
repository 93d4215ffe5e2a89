import { templateVersions } from "@/lib/catalog/listings/template-versions";
import { testRule } from "@/tests/support/rules";
import { volumeOverLimit } from "./volume-over-limit";

testRule(volumeOverLimit, {
  fires: "launch-volume-throughput-over-ratio",
  says: /900 MiB/,
  nearMiss: "launch-volume-limits-of-today",
  unreadable: templateVersions,
});
