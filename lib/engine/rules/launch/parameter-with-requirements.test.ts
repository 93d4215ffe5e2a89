import { templateVersions } from "@/lib/catalog/listings/template-versions";
import { testRule } from "@/tests/support/rules";
import { parameterWithRequirements } from "./parameter-with-requirements";

testRule(parameterWithRequirements, {
  fires: "report-parameter-image-with-requirements",
  says: /instance requirements/,
  nearMiss: "recorded-clean-mixed-instances",
  unreadable: templateVersions,
});
