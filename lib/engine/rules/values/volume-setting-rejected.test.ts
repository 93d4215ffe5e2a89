import { templateVersions } from "@/lib/catalog/listings/template-versions";
import { testRule } from "@/tests/support/rules";
import { volumeSettingRejected } from "./volume-setting-rejected";

testRule(volumeSettingRejected, {
  fires: "template-iops-kept-on-gp2",
  says: /takes no iops/,
  nearMiss: "template-gp3-defaults-spelled-out",
  unreadable: templateVersions,
});
