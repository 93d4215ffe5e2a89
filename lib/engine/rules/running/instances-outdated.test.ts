import { templateVersions } from "@/lib/catalog/listings/template-versions";
import { testRule } from "@/tests/support/rules";
import { instancesOutdated } from "./instances-outdated";

testRule(instancesOutdated, {
  fires: "report-refresh-never-starts-on-latest",
  says: /latest_version/,
  nearMiss: "group-version-latest-resolved-on-instances",
  unreadable: templateVersions,
});
