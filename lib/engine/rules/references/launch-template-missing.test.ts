import { templates } from "@/lib/catalog/listings/templates";
import { testRule } from "@/tests/support/rules";
import { launchTemplateMissing } from "./launch-template-missing";

testRule(launchTemplateMissing, {
  fires: "report-new-group-on-absent-version",
  says: /Version 12/,
  nearMiss: "fault-template-id-placeholder",
  unreadable: templates,
});
