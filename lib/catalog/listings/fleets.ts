import * as z from "zod/mini";
import type { Attributes } from "@/lib/base/values";
import { blocksOf, dig, isBlock, isRecord } from "@/lib/base/values";
import { lastingStatus } from "../idle";
import type { ItemOf } from "../listing";
import { anyObject, defineListing, digestUserData, maybeTags, maybeText, withTimes } from "../listing";
import type { TemplateSpecification } from "../shapes";

const schema = z.object({
  SpotFleetRequestId: z.string(),
  SpotFleetRequestState: maybeText,
  ActivityStatus: maybeText,
  SpotFleetRequestConfig: anyObject,
  Tags: maybeTags,
});
export type SpotFleet = ItemOf<typeof schema>;

export const fleets = defineListing({
  kind: "fleets",
  noun: "spot fleet requests",
  service: "ec2",
  isNotEverywhere: true,
  call: "DescribeSpotFleetRequests",
  input: { MaxResults: 1000 },
  key: "SpotFleetRequestConfigs",
  schema,
  keep(fleet) {
    if (!isRecord(fleet.SpotFleetRequestConfig)) return fleet;
    const { FulfilledCapacity: _spot, OnDemandFulfilledCapacity: _onDemand, ...config } = fleet.SpotFleetRequestConfig;
    for (const specification of blocksOf(config.LaunchSpecifications)) digestUserData(specification);
    return {
      ...fleet,
      ActivityStatus: lastingStatus(fleet.ActivityStatus, config.Type),
      SpotFleetRequestConfig: withTimes(config, "ValidFrom", "ValidUntil"),
    };
  },
  id: (fleet) => fleet.SpotFleetRequestId,
  use: "needed",
  holdsUserData: true,
  saved: { file: "fleets" },
});

export const isLiveFleet = (fleet: SpotFleet): boolean => !fleet.SpotFleetRequestState?.startsWith("cancelled");
export const isFailingFleet = (fleet: SpotFleet): boolean =>
  fleet.ActivityStatus === "error" || fleet.SpotFleetRequestState === "failed";

export const templatesOfFleet = (fleet: Attributes): TemplateSpecification[] =>
  blocksOf(dig(fleet.SpotFleetRequestConfig ?? fleet, "LaunchTemplateConfigs"))
    .map((config) => config.LaunchTemplateSpecification)
    .filter(isBlock);
