import { images } from "@/lib/catalog/listings/images";
import { testRule } from "@/tests/support/rules";
import { imageUnavailable } from "./image-unavailable";

testRule(imageUnavailable, {
  fires: "launch-image-pending",
  says: /still pending/,
  nearMiss: "launch-image-deprecated-and-successor-pending",
  unreadable: images,
});
