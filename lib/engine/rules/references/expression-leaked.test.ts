import { templateVersions } from "@/lib/catalog/listings/template-versions";
import { fleetWhere, testRule } from "@/tests/support/rules";
import { expressionLeaked } from "./expression-leaked";

testRule(expressionLeaked, {
  fires: fleetWhere(({ web }) =>
    Object.assign(web.launcher.aws.LaunchTemplateData, { KeyName: ["$", "{var.key}"].join("") }),
  ),
  says: /never resolved/,
  nearMiss: fleetWhere(({ web }) => Object.assign(web.launcher.aws.LaunchTemplateData, { KeyName: "$key" })),
  unreadable: templateVersions,
});
