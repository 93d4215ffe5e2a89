import { templateVersions } from "@/lib/catalog/listings/template-versions";
import { testRule } from "@/tests/support/rules";
import { deviceNameInvalid } from "./device-name-invalid";

testRule(deviceNameInvalid, {
  fires: "launch-device-name-of-the-guest",
  says: /nvme1n1/,
  nearMiss: "launch-device-names-unusual-but-valid",
  unreadable: templateVersions,
});
