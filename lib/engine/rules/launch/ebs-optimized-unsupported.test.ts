import { instanceTypes } from "@/lib/catalog/listings/instance-types";
import { testRule } from "@/tests/support/rules";
import { ebsOptimizedUnsupported } from "./ebs-optimized-unsupported";

testRule(ebsOptimizedUnsupported, {
  fires: "launch-ebs-optimized-plan-picks-t2",
  says: /t2.medium cannot be/,
  nearMiss: "launch-ebs-optimized-by-default",
  unreadable: instanceTypes,
});
