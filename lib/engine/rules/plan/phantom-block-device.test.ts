import { images } from "@/lib/catalog/listings/images";
import { testRule } from "@/tests/support/rules";
import { phantomBlockDevice } from "./phantom-block-device";

testRule(phantomBlockDevice, {
  fires: "core-root-device-already-there-v4",
  says: /already has exactly those/,
  nearMiss: "core-root-device-other-size-text-v4",
  unreadable: images,
});
