import { append, groupBy } from "@/lib/base/collections";
import type { Keyer } from "@/lib/base/digests";
import { type Attributes, blocksOf, isBlock, recordOf, textOf } from "@/lib/base/values";
import type { Surroundings } from "@/lib/diff/field";
import type { Inventory, TemplateSpecification } from "@/lib/model/aws/inventory";
import { templatesOfGroup } from "@/lib/model/named";
import type { State, Workspace } from "@/lib/model/terraform";
import { resourceKeyOf } from "./live";
import { type Siblings, siblingsIn } from "./siblings";
import { isRunning, type LiveSubject, liveAttributesOf, type Subject, surroundingsOf } from "./subject";
import { subjectsOf } from "./subjects";
import { itemOf, World } from "./world";

export interface Inputs {
  inventory: Inventory;
  workspaces: Workspace[];
  /** `account` says that the states are all there. */
  scope: "state" | "account";
  /** Judge only this group and its chain, and say more about why it does not launch. */
  group?: string;
  /** States of other accounts, which may produce remote-state outputs. */
  producers?: Pick<State, "name" | "location" | "outputs">[];
  keyer?: Keyer;
}

/** A group or fleet that launches from a launch configuration, or from one version of a template. */
export interface Use {
  user: LiveSubject;
  version?: string;
}

export interface Context extends Inputs {
  world: World;
  subjects: Subject[];
  byKey: Map<string, Subject[]>;
  siblings: Siblings;
  /** By the key of what is used. */
  uses: Map<string, Use[]>;
  /** The other way round: by the key of a group or fleet, the keys of what it launches from. */
  launchers: Map<string, string[]>;
  /** Filled as they are needed, by resource key. */
  secrets: Map<string, string[]>;
}

export function templatesOf({ type, live }: LiveSubject): TemplateSpecification[] {
  if (type === "aws_autoscaling_group")
    return templatesOfGroup(
      live.item.MixedInstancesPolicy ? { MixedInstancesPolicy: live.item.MixedInstancesPolicy } : live.item,
    );
  return blocksOf(recordOf(live.item.SpotFleetRequestConfig).LaunchTemplateConfigs)
    .map((config) => config.LaunchTemplateSpecification)
    .filter(isBlock);
}

export const launches = (subject: Subject): boolean =>
  subject.type === "aws_autoscaling_group" || subject.type === "aws_spot_fleet_request";

function usesIn(world: World, subjects: Subject[]): Map<string, Use[]> {
  const uses = new Map<string, Use[]>();
  for (const user of subjects.filter(launches).filter(isRunning)) {
    const configuration = textOf(user.live.item.LaunchConfigurationName);
    if (configuration) append(uses, resourceKeyOf("aws_launch_configuration", user.region, configuration), { user });
    for (const specification of templatesOf(user)) {
      const id = specification.LaunchTemplateId ?? itemOf(world.template(user.region, specification))?.LaunchTemplateId;
      if (id)
        append(uses, resourceKeyOf("aws_launch_template", user.region, id), {
          user,
          version: specification.Version || "$Default",
        });
    }
  }
  return uses;
}

export function contextOf(inputs: Inputs): Context {
  const world = new World(inputs.inventory);
  const subjects = subjectsOf(world, inputs.workspaces);
  const uses = usesIn(world, subjects);
  const launchers = new Map<string, string[]>();
  for (const [key, users] of uses) for (const { user } of users) append(launchers, user.key, key);
  return {
    ...inputs,
    world,
    subjects,
    byKey: groupBy(subjects, (subject) => subject.key),
    siblings: siblingsIn(inputs.workspaces),
    uses,
    launchers,
    secrets: new Map(),
  };
}

/** A subject while the rules look at it. Made anew for each, so that memory does not grow with the account. */
export interface Examined {
  context: Context;
  subject: Subject;
  around: Surroundings;
  /** Present when AWS has it and its settings were read. */
  aws?: Attributes;
}

export function examine(context: Context, subject: Subject): Examined {
  const around = surroundingsOf(context.world, subject, context.keyer);
  return {
    context,
    subject,
    around,
    aws: subject.live && subject.presence.status === "found" ? liveAttributesOf(subject.live, around) : undefined,
  };
}

export const usersOf = (context: Context, subject: Pick<Subject, "key">): Use[] => context.uses.get(subject.key) ?? [];

export function isInScope(context: Context, subject: Subject): boolean {
  const isAsked = (each: Subject): boolean =>
    context.group
      ? each.type === "aws_autoscaling_group" && each.awsId === context.group
      : context.scope === "account" || each.workspace !== undefined;
  return isAsked(subject) || usersOf(context, subject).some(({ user }) => isAsked(user));
}
