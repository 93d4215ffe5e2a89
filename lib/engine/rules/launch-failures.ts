import { byText } from "@/lib/base/collections";
import { plural, utcMinute } from "@/lib/base/words";
import type { Items } from "@/lib/model/aws/inventory";
import type { Context } from "../context";
import { type Draft, titleOf } from "../draft";
import { isRunning, type LiveSubject, type Subject } from "../subject";
import { membersOf } from "./instances";

type Activity = Items["activities"];
const MINUTE = 60_000;
const LOOP_TURNS = 3;

const CAUSES: [pattern: RegExp, cause: string, fix: string][] = [
  [
    /KMS|Client\.InternalError|Client error on launch/i,
    "the KMS key of an encrypted volume may not be used",
    "Enable the key, and let the service-linked role use it (key policy or grant).",
  ],
  [
    /vCPU|LimitExceeded|MaxSpotInstanceCount|spot instance count|quota|more instances than your/i,
    "a quota is used up",
    "Ask for a higher quota in Service Quotas, or free some capacity.",
  ],
  [
    /no Spot capacity|SpotMaxPriceTooLow|Spot request price|capacity-not-available|UnfulfillableCapacity/i,
    "there is no spot capacity at this price",
    "Add instance types and zones, raise the price, or fall back to on-demand.",
  ],
  [
    /InsufficientInstanceCapacity|do not have sufficient/i,
    "the zone has no capacity for this instance type",
    "Add instance types or zones.",
  ],
  [
    /not enough free addresses|InsufficientFreeAddresses|insufficient free addresses/i,
    "a subnet is out of addresses",
    "Add a subnet, or free addresses in this one.",
  ],
  [
    /not authorized|UnauthorizedOperation|iamFleetRoleInvalid/i,
    "a permission is missing",
    "Grant the permission that the message names.",
  ],
  [
    /not supported|Unsupported|launchSpecUnusable|ConfigurationInvalid/i,
    "AWS rejects the launch settings",
    "Change the setting that the message names.",
  ],
];

function failing(subject: Subject, words: string | undefined, evidence: string[]): Draft {
  const [, cause, fix] = CAUSES.find(([pattern]) => pattern.test(words ?? "")) ?? [];
  return {
    rule: "launches-failing",
    holder: subject,
    summary: `${titleOf(subject)} is failing to launch instances${cause ? `: ${cause}` : ""}.`,
    evidence: [...(words ? [`AWS says: ${words}`] : []), ...evidence],
    values: { aws: cause ?? "launches fail" },
    fix: fix ?? "Put right what AWS's message names.",
    cause: cause && `${cause} ${subject.region}`,
  };
}

export function capacityOf(context: Context, group: LiveSubject): number | undefined {
  return membersOf(context.world, group)?.reduce(
    (sum, member) => sum + (member.LifecycleState === "InService" ? Number(member.WeightedCapacity ?? 1) : 0),
    0,
  );
}

const instanceIn = (activity: Activity): string | undefined => /\bi-[\da-f]+/.exec(activity.Description ?? "")?.[0];

/** Instances that were launched and then taken out as unhealthy, all within the hour. */
function loopIn(activities: Activity[], now: number): Activity[] {
  const recent = activities.filter((activity) => now - Date.parse(activity.StartTime) < 60 * MINUTE);
  const launched = new Set(recent.filter((activity) => activity.Description?.startsWith("Launching")).map(instanceIn));
  // A spot interruption is also worded as a failed health check.
  const unhealthy = recent.filter(
    (activity) =>
      activity.Description?.startsWith("Terminating") &&
      /health.?check|unhealthy/i.test(activity.Cause ?? "") &&
      !/spot|rebalance|terminated or stopped/i.test(activity.Cause ?? ""),
  );
  const turns = unhealthy.filter((activity) => instanceIn(activity) && launched.has(instanceIn(activity)));
  return turns[0] && now - Date.parse(turns[0].StartTime) < 30 * MINUTE ? turns : [];
}

function groupFailures(context: Context, group: LiveSubject): Draft[] {
  const listed = context.world.where(
    "activities",
    group.region,
    "group",
    (activity) => activity.AutoScalingGroupName,
    group.name,
  );
  const activities = [...listed].sort((a, b) => byText(b.StartTime, a.StartTime) || byText(a.ActivityId, b.ActivityId));
  const launches = activities.filter(
    (activity) =>
      activity.Description?.startsWith("Launching") &&
      /^(Successful|Failed|Cancelled)$/.test(activity.StatusCode ?? ""),
  );
  const { takenAt } = context.inventory;
  const desired = Number(group.live.item.DesiredCapacity);
  const capacity = capacityOf(context, group);
  const isShort = (capacity ?? 0) < desired;
  const [last] = launches;
  const isFresh =
    last && takenAt !== undefined && Date.parse(takenAt) - Date.parse(last.StartTime) < 15 * MINUTE && desired > 0;
  if (last && last.StatusCode !== "Successful" && (isShort || (isFresh && last.StatusCode === "Failed"))) {
    const streak = launches.findIndex((activity) => activity.StatusCode === "Successful");
    const evidence = [
      `The last ${plural(streak < 0 ? launches.length : streak, "launch", "launches")} failed, most recently at ${utcMinute(last.StartTime)}.`,
    ];
    return [
      failing(
        group,
        last.StatusMessage,
        capacity === undefined ? evidence : [...evidence, `It has ${capacity} of the ${desired} that it wants.`],
      ),
    ];
  }
  const now = takenAt ?? (isShort ? activities[0]?.StartTime : undefined);
  const turns = now ? loopIn(activities, Date.parse(now)) : [];
  if (turns.length < LOOP_TURNS) return [];
  return [
    {
      rule: "launch-loop",
      holder: group,
      summary: `${titleOf(group)} is in a loop: instances launch, fail their health check and are replaced.`,
      evidence: [`${plural(turns.length, "instance")} lived less than an hour.`, `AWS says: ${turns[0]?.Cause}`],
      fix: "Read a new instance's boot log, and check the health check's path and health_check_grace_period.",
    },
  ];
}

function fleetFailures(context: Context, fleet: LiveSubject): Draft[] {
  const { ActivityStatus, SpotFleetRequestState } = fleet.live.item;
  if (ActivityStatus !== "error" && SpotFleetRequestState !== "failed") return [];
  const errors = context.world
    .where("fleetHistory", fleet.region, "fleet", (record) => record.SpotFleetRequestId, fleet.name)
    .filter((record) => record.EventType === "error" || /Unusable/.test(record.EventSubType ?? ""));
  // "All specifications are blacklisted" only sums up the records before it.
  const [last] = errors.sort(
    (a, b) =>
      Number(/Blacklisted/.test(a.EventSubType ?? "")) - Number(/Blacklisted/.test(b.EventSubType ?? "")) ||
      byText(b.Timestamp, a.Timestamp),
  );
  return [
    failing(fleet, last && `${last.EventSubType}: ${last.EventDescription ?? ""}`, [
      SpotFleetRequestState === "failed" ? "The request's state is failed." : "The request's activity status is error.",
    ]),
  ];
}

/** Launches that AWS itself reports as failing now. */
export function launchFailures(context: Context, subject: Subject): Draft[] {
  if (!isRunning(subject)) return [];
  if (subject.type === "aws_autoscaling_group") return groupFailures(context, subject);
  return subject.type === "aws_spot_fleet_request" ? fleetFailures(context, subject) : [];
}
