import { groups } from "@/lib/catalog/listings/groups";
import { fleetWhere, planning, testRule } from "@/tests/support/rules";
import { phantomAlreadyApplied } from "./phantom-already-applied";

testRule(phantomAlreadyApplied, {
  fires: "recorded-phantom-done-by-hand",
  says: /Only the state is behind/,
  nearMiss: fleetWhere(({ web }) => planning({ pair: web.group, after: { max_size: 9 } })),
  unreadable: groups,
});
