import type { ResourceType } from "../resource-type";
import { autoScalingGroup } from "./auto-scaling-group";
import { instanceProfile } from "./instance-profile";
import { launchConfiguration } from "./launch-configuration";
import { launchTemplate } from "./launch-template";
import { spotFleet } from "./spot-fleet";

export const RESOURCE_TYPES: ResourceType[] = [
  autoScalingGroup,
  launchConfiguration,
  launchTemplate,
  spotFleet,
  instanceProfile,
];

const BY_NAME = new Map(RESOURCE_TYPES.map((definition) => [definition.type, definition]));

export const typeNamed = (type: string): ResourceType | undefined => BY_NAME.get(type);
export const isJudged = (type: string): boolean => BY_NAME.has(type);
