import { groups } from "@/lib/catalog/listings/groups";
import { launchConfigurations } from "@/lib/catalog/listings/launch-configurations";
import { templates } from "@/lib/catalog/listings/templates";
import { lacking, testRule } from "@/tests/support/rules";
import { plannedDestroy } from "./planned-destroy";

testRule(plannedDestroy, {
  fires: "recorded-pending-create-and-destroy-json",
  says: /The plan destroys/,
  nearMiss: "recorded-pending-launch-configuration-replaced-text",
  unreadable: [groups, launchConfigurations, templates].reduce(lacking, "recorded-pending-create-and-destroy-json"),
});
