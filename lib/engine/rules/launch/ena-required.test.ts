import { images } from "@/lib/catalog/listings/images";
import { testRule } from "@/tests/support/rules";
import { enaRequired } from "./ena-required";

testRule(enaRequired, {
  fires: "launch-ena-image-lacks-it",
  says: /enhanced networking/,
  nearMiss: "launch-ena-type-does-without",
  unreadable: images,
});
