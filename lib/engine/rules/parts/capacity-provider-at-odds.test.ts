import { capacityProviders } from "@/lib/catalog/listings/capacity-providers";
import { testRule, wholeFleetWhere } from "@/tests/support/rules";
import { capacityProviderAtOdds } from "./capacity-provider-at-odds";

testRule(capacityProviderAtOdds, {
  fires: wholeFleetWhere(({ provider, api }) => {
    provider.aws.autoScalingGroupProvider.managedTerminationProtection = "ENABLED";
    api.group.aws.AutoScalingGroupARN = api.group.aws.AutoScalingGroupARN.replace(/Group:\w/, "Group:new");
  }),
  says: /(?=.*made again)(?=.*does not protect new instances)/,
  nearMiss: "capacity-provider-at-work",
  unreadable: capacityProviders,
});
