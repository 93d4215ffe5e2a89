import { images } from "@/lib/catalog/listings/images";
import { lacking, testRule } from "@/tests/support/rules";
import { cannotTell } from "./cannot-tell";

testRule(cannotTell, {
  fires: "fault-trust-cannot-be-parsed",
  says: /cannot be parsed/,
  nearMiss: "fault-trust-action-by-wildcard",
  unreadable: lacking("core-root-device-already-there-v4", images),
});
