import { unique } from "@/lib/base/collections";
import { InputError } from "@/lib/base/errors";
import type { ResourceType } from "../resource-type";
import { autoScalingGroup } from "./auto-scaling-group";
import { capacityProvider } from "./capacity-provider";
import { ec2Fleet } from "./ec2-fleet";
import { instance } from "./instance";
import { instanceProfile } from "./instance-profile";
import { launchConfiguration } from "./launch-configuration";
import { launchTemplate } from "./launch-template";
import { lifecycleHook } from "./lifecycle-hook";
import { nodeGroup } from "./node-group";
import { policyAttachment, role } from "./role";
import { scalingPolicy } from "./scaling-policy";
import { schedule } from "./schedule";
import { spotFleet } from "./spot-fleet";

export const RESOURCE_TYPES: ResourceType[] = [
  autoScalingGroup,
  launchConfiguration,
  launchTemplate,
  spotFleet,
  instanceProfile,
  scalingPolicy,
  schedule,
  lifecycleHook,
  ec2Fleet,
  nodeGroup,
  capacityProvider,
  instance,
  role,
  policyAttachment,
];

const BY_NAME = new Map(RESOURCE_TYPES.map((definition) => [definition.type, definition]));

export const typeNamed = (type: string): ResourceType | undefined => BY_NAME.get(type);
export const isJudged = (type: string): boolean => BY_NAME.has(type);
/** Roles are judged only behind a profile, so they do not make a state one of fleets. */
export const isFleetType = (type: string): boolean => isJudged(type) && !typeNamed(type)?.roleIn;

/** Those that go on launching instances. */
export const LAUNCHER_TYPES = RESOURCE_TYPES.filter(
  ({ launchOptions, launchesOnce }) => launchOptions && !launchesOnce,
);

/** Takes names with or without `aws_`. A role's attachments go with it. */
export function typesNamed(names: string[]): string[] {
  const types = names.map((name) =>
    name
      .trim()
      .toLowerCase()
      .replace(/^(aws_)?/, "aws_"),
  );
  const stray = names.find((_, at) => !isJudged(types[at] ?? ""));
  if (stray !== undefined)
    throw new InputError(`fleetdiff judges no type "${stray}". Choose from ${[...BY_NAME.keys()].join(", ")}.`);
  return unique([...types, types.includes(role.type) ? policyAttachment.type : undefined]);
}
