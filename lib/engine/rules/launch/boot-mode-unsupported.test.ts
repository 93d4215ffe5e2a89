import { instanceTypes } from "@/lib/catalog/listings/instance-types";
import { testRule } from "@/tests/support/rules";
import { bootModeUnsupported } from "./boot-mode-unsupported";

testRule(bootModeUnsupported, {
  fires: "launch-boot-mode-uefi-only",
  says: /uefi.*t2.medium/,
  nearMiss: "launch-boot-mode-uefi-preferred",
  unreadable: instanceTypes,
});
