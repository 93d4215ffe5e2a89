import { groups } from "@/lib/catalog/listings/groups";
import { fleetWhere, testRule } from "@/tests/support/rules";
import { tagOwnedByService } from "./tag-owned-by-service";

testRule(tagOwnedByService, {
  fires: "group-tag-added-by-ecs",
  says: /AmazonECSManaged/,
  nearMiss: fleetWhere(({ web }) => web.group.aws.Tags.push({ Key: "Owner", Value: "me" })),
  unreadable: groups,
});
