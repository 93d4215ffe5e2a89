import * as z from "zod/mini";
import { defineListing, maybeText } from "../listing";

export const placementGroups = defineListing({
  kind: "placementGroups",
  noun: "placement groups",
  service: "ec2",
  call: "DescribePlacementGroups",
  key: "PlacementGroups",
  schema: z.object({ GroupName: z.string(), GroupId: maybeText, State: maybeText, Strategy: maybeText }),
  id: (group) => group.GroupName,
  use: "on-demand",
  saved: { file: "placement-groups" },
});
