import { launchConfigurations } from "@/lib/catalog/listings/launch-configurations";
import { testRule } from "@/tests/support/rules";
import { deposedLeftOver } from "./deposed-left-over";

testRule(deposedLeftOver, {
  fires: "config-deposed-left-over",
  says: /old half/,
  nearMiss: "recorded-clean-launch-configuration",
  unreadable: launchConfigurations,
});
