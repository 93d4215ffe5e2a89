import { subnets } from "@/lib/catalog/listings/subnets";
import { testRule } from "@/tests/support/rules";
import { subnetMissing } from "./subnet-missing";

testRule(subnetMissing, {
  fires: "fault-interface-subnet-in-use",
  says: /subnet-0e18016c66e60fdbf does not exist/,
  nearMiss: "group-subnets-joined-v3",
  unreadable: subnets,
});
