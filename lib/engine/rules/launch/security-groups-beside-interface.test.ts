import { templateVersions } from "@/lib/catalog/listings/template-versions";
import { testRule } from "@/tests/support/rules";
import { securityGroupsBesideInterface } from "./security-groups-beside-interface";

testRule(securityGroupsBesideInterface, {
  fires: "launch-interface-and-top-level-groups",
  says: /sg-09a31f7a29281b2ac/,
  nearMiss: "launch-interface-holds-all-groups",
  unreadable: templateVersions,
});
