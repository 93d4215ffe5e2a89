import { launchConfigurations } from "@/lib/catalog/listings/launch-configurations";
import { testRule } from "@/tests/support/rules";
import { launchConfigurationMissing } from "./launch-configuration-missing";

testRule(launchConfigurationMissing, {
  fires: "core-group-launch-config-gone-v3",
  says: /does not exist/,
  nearMiss: "core-group-launch-config-known-after-apply-v3",
  unreadable: launchConfigurations,
});
