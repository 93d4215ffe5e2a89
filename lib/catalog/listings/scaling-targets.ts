import * as z from "zod/mini";
import type { ItemOf, ListingDefinition } from "../listing";
import { defineListing, maybeNumber } from "../listing";
import { fleets, isLiveFleet } from "./fleets";

const schema = z.object({ ResourceId: z.string(), MinCapacity: maybeNumber, MaxCapacity: maybeNumber });

export const scalingTargets: ListingDefinition<ItemOf<typeof schema>> = defineListing({
  kind: "scalingTargets",
  noun: "fleet scaling targets",
  service: "applicationAutoScaling",
  call: "DescribeScalableTargets",
  input: { ServiceNamespace: "ec2", MaxResults: 50 },
  key: "ScalableTargets",
  schema,
  id: (target) => target.ResourceId,
  use: "evidence",
  async read(from) {
    const hasFleets = (await from.listing(fleets)).items.some(isLiveFleet);
    return from.gather(scalingTargets, hasFleets ? [await from.call(scalingTargets)] : []);
  },
  saved: { file: "scaling-targets", args: "--service-namespace ec2" },
});
