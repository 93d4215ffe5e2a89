import { keyPairs } from "@/lib/catalog/listings/key-pairs";
import { fleetInSync, fleetWhere, testRule } from "@/tests/support/rules";
import { keyPairMissing } from "./key-pair-missing";

testRule(keyPairMissing, {
  fires: fleetWhere(({ fleet }) => Object.assign(fleet.answers, { keys: { KeyPairs: [{ KeyName: "ops-2" }] } })),
  says: /key pair ops does not exist/,
  nearMiss: fleetInSync(),
  unreadable: keyPairs,
});
