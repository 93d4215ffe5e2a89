import { images } from "@/lib/catalog/listings/images";
import { testRule } from "@/tests/support/rules";
import { volumeTooSmall } from "./volume-too-small";

testRule(volumeTooSmall, {
  fires: "launch-volume-smaller-than-image",
  says: /Set volume_size to/,
  nearMiss: "launch-volume-as-large-as-image",
  unreadable: images,
});
