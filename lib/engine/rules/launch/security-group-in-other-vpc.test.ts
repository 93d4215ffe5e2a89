import { securityGroupVpcs } from "@/lib/catalog/listings/security-group-vpcs";
import { testRule } from "@/tests/support/rules";
import { securityGroupInOtherVpc } from "./security-group-in-other-vpc";

testRule(securityGroupInOtherVpc, {
  fires: "launch-security-group-in-other-vpc",
  says: /sg-055760b578ff7458f is in vpc-/,
  nearMiss: "launch-security-group-associated-with-vpc",
  unreadable: securityGroupVpcs,
});
