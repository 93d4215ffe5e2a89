import { targetGroups } from "@/lib/catalog/listings/target-groups";
import { testRule } from "@/tests/support/rules";
import { policyMetricDead } from "./policy-metric-dead";

testRule(policyMetricDead, {
  fires: "policy-counts-requests-of-deleted-target-group",
  says: /which does not exist/,
  nearMiss: "policy-same-in-other-spelling",
  unreadable: targetGroups,
});
