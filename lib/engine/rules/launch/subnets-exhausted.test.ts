import { subnets } from "@/lib/catalog/listings/subnets";
import { fleetWhere, testRule } from "@/tests/support/rules";
import { subnetsExhausted } from "./subnets-exhausted";

testRule(subnetsExhausted, {
  fires: fleetWhere(({ fleet }) => Object.assign(fleet, { freeAddresses: 0 })),
  says: /no free address/,
  nearMiss: fleetWhere(({ fleet }) => Object.assign(fleet, { freeAddresses: 1 })),
  unreadable: subnets,
});
