import { pick, unique } from "@/lib/base/collections";
import { blocksOf, dig, textsOf } from "@/lib/base/values";
import { utcMinute } from "@/lib/base/words";
import { activities } from "@/lib/catalog/listings/activities";
import type { Instance } from "@/lib/catalog/listings/instances";
import { instances } from "@/lib/catalog/listings/instances";
import type { LaunchCheck, Readiness, Vitals } from "@/lib/model/findings/views";
import type { Comparison } from "../comparison";
import { comparisonOf } from "../comparison";
import type { Estate } from "../estate";
import { launchChecksOf } from "../launch/checks";
import type { Launch } from "../launch/graph";
import { maskOf, secretsOf } from "../masking";
import type { Resource } from "../resource";
import { isLauncher, isRunning } from "../resource";
import { activitiesOf, failureOf, loopOf } from "../running/activities";
import { capacityOfGroup, isRunningGroup } from "../running/members";
import { describeSource, needsOf } from "./needs";

function groupChecks(comparison: Comparison): LaunchCheck[] {
  const { aws } = comparison;
  const isSuspended = textsOf(aws?.suspended_processes).includes("Launch");
  const notes = [
    ...(isSuspended ? ["Its Launch process is suspended."] : []),
    ...(aws?.max_size === 0 ? ["Its maximum size is 0."] : []),
  ];
  return [{ title: "The group is allowed to launch", status: notes.length > 0 ? "failed" : "passed", notes }];
}

function reportedByAws(comparison: Comparison): LaunchCheck {
  const { resource, lookups } = comparison;
  const title = "AWS reports no failing launches";
  const failure = failureOf(comparison);
  if (failure) return { title, status: "failed", notes: unique([failure.words, ...failure.evidence]) };
  if (!isRunningGroup(resource)) return { title, status: "passed", notes: [] };
  if (loopOf(comparison).length > 0)
    return { title, status: "failed", notes: ["New instances fail their checks and are replaced, again and again."] };
  const absence = lookups.absence(activities);
  return absence.status === "unread"
    ? { title, status: "not-made", notes: [absence.reason] }
    : { title, status: "passed", notes: [] };
}

const STATUS_BY_WORST_CHECK = {
  failed: "blocked",
  warning: "at-risk",
  "not-made": "unproven",
  passed: "ready",
} as const;
const rankOfCheck = ({ status }: LaunchCheck): number => Object.keys(STATUS_BY_WORST_CHECK).indexOf(status);

/** Nothing for what launches no instances, or is not in AWS. */
export function readinessOf(comparison: Comparison): Readiness | undefined {
  const { estate, resource } = comparison;
  const { presence } = resource;
  const known = comparison.aws ?? resource.stored?.attributes ?? {};
  if (!isLauncher(resource) || resource.definition.neededAfterLaunch?.(known)) return undefined;
  if (presence.status === "unread")
    return {
      status: "unproven",
      checks: [{ title: "It can be read", status: "not-made", notes: [presence.reason] }],
      needs: [],
      doubts: [{ noun: "*", reason: presence.reason }],
    };
  if (!isRunning(resource)) return undefined;
  const launchChecks = launchChecksOf(estate, resource).map(({ stopsLaunch: _, ...check }) => check);
  const checks = [
    ...launchChecks,
    ...(isRunningGroup(resource) ? groupChecks(comparison) : []),
    reportedByAws(comparison),
  ].sort((a, b) => rankOfCheck(a) - rankOfCheck(b));
  return { status: STATUS_BY_WORST_CHECK[checks[0]?.status ?? "passed"], checks, ...needsOf(estate, resource) };
}

function describeLaunch({ settings, source, option }: Launch): string {
  const type = settings.instanceType?.value ?? (settings.requirements && "types chosen by their attributes");
  const from = source
    ? describeSource(source)
    : option.source && `${option.source.to.noun} ${option.source.value}, which could not be followed`;
  return [[type, settings.image?.value].filter(Boolean).join(" on "), from && `from ${from}`].filter(Boolean).join(" ");
}

/** A node group's instances are those of the groups that EKS made for it. */
const membersOfFleet = ({ lookups, resource }: Comparison): Instance[] => [
  ...lookups.where(instances, "Fleet", resource.name),
  ...blocksOf(dig(resource.live?.item, "resources", "autoScalingGroups")).flatMap(({ name }) =>
    lookups.where(instances, "Group", String(name)),
  ),
];

export function vitalsOf(estate: Estate, resource: Resource): Vitals {
  const comparison = comparisonOf(estate, resource);
  const isGroup = isRunningGroup(resource);
  const [last] = isGroup ? activitiesOf(comparison) : [];
  const { aws } = comparison;
  const target =
    aws?.target_capacity ??
    dig(aws, "target_capacity_specification", 0, "total_target_capacity") ??
    dig(aws, "scaling_config", 0, "desired_size");
  const members =
    comparison.lookups.statusOf(instances) === "whole"
      ? membersOfFleet(comparison).filter(({ State }) => State === "running").length
      : undefined;
  const vitals: Vitals = {
    ...pick(resource, "name", "region"),
    ...(isGroup ? capacityOfGroup(comparison) : typeof target === "number" && { desired: target, inService: members }),
    lastActivity: last && `${utcMinute(last.StartTime)}, ${last.StatusCode}: ${last.StatusMessage ?? last.Description}`,
    launchesWith: unique(estate.graph.launchesOf(resource).map(describeLaunch)),
  };
  return maskOf(secretsOf(estate, resource.key))(vitals);
}
