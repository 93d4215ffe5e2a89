import { images } from "@/lib/catalog/listings/images";
import { testRule } from "@/tests/support/rules";
import { rootDeviceMisfiled } from "./root-device-misfiled";

testRule(rootDeviceMisfiled, {
  fires: "core-root-device-under-ebs-no-plan-v3",
  says: /files the root disk/,
  nearMiss: "recorded-clean-launch-configuration",
  unreadable: images,
});
