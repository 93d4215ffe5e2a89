import { groups } from "@/lib/catalog/listings/groups";
import { testRule } from "@/tests/support/rules";
import { resourceUnmanaged } from "./resource-unmanaged";

testRule(resourceUnmanaged, {
  fires: "fault-owner-operator-says-not-managed",
  says: /in no Terraform state/,
  nearMiss: "fault-owner-operator-of-group",
  unreadable: groups,
});
