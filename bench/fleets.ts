import assert from "node:assert/strict";
import type { Fleet, Pair } from "@/lib/jobs/samples/fleet";
import type { Counts } from "@/lib/model/findings/finding";
import { manyServices } from "@/tests/support/fleets";

export const LATENCY_MS = 50;
export const DRIFT_EVERY = 20;

export const groupsOf = (fleet: Fleet): Pair[] => fleet.pairs.filter(({ type }) => type === "aws_autoscaling_group");

/** Three resources a service. One group in twenty has drifted, and `counts` is what must be found. */
export function fleetOf(account: string, resources: number): { fleet: Fleet; counts: Counts } {
  const fleet = manyServices(account, Math.ceil(resources / 3));
  const drifted = groupsOf(fleet).filter((_, at) => at % DRIFT_EVERY === 0);
  for (const group of drifted) group.aws.MinSize = 1;
  // Groups that lack instances would each be asked why.
  for (const { aws } of groupsOf(fleet))
    aws.Instances = [0, 1].map((at) => ({
      InstanceId: `i-${aws.AutoScalingGroupName}-${at}`,
      LifecycleState: "InService",
      LaunchTemplate: aws.LaunchTemplate,
      LaunchConfigurationName: aws.LaunchConfigurationName,
    }));
  return { fleet, counts: { drift: drifted.length } };
}

export const accountNumber = (at: number): string => String(700_000_001_000 + at);

export const finds =
  (counts: Counts) =>
  (report: string): void =>
    assert.deepEqual(JSON.parse(report).counts, counts);
