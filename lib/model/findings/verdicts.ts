import type { ListingKind } from "../aws/inventory";

export const VERDICTS = ["broken", "missing", "drift", "unmanaged", "pending", "phantom", "unknown", "notice"] as const;
export type Verdict = (typeof VERDICTS)[number];
export const SEVERITIES = ["critical", "high", "medium", "low", "info"] as const;
export type Severity = (typeof SEVERITIES)[number];

export const VERDICT_MEANINGS: Record<Verdict, string> = {
  broken:
    "Cannot work as written: it refers to something that is gone or cannot serve, or holds a value that AWS rejects.",
  missing: "In the state, gone from AWS.",
  drift: "AWS differs from the state in something that Terraform owns.",
  unmanaged: "In AWS, in no state, and owned by no other controller.",
  pending: "The plan shows a change that is real and not applied yet.",
  phantom: "The plan shows a change, but AWS already is what the plan asks for.",
  unknown: "Could not be checked, because an input is absent or was refused.",
  notice: "Worth knowing, nothing to repair.",
};

export const isAlarm = (verdict: string): boolean => verdict !== "notice" && verdict !== "unknown";
export const ALARM_VERDICTS = VERDICTS.filter(isAlarm);

export interface RuleFacts {
  verdict: Verdict;
  severity: Severity;
  meaning: string;
  /** Beyond the resource's own listing: what must be read whole before the finding can count as resolved. */
  restsOn: ListingKind[];
}

const rule = (verdict: Verdict, severity: Severity, meaning: string, ...restsOn: ListingKind[]): RuleFacts => ({
  verdict,
  severity,
  meaning,
  restsOn,
});

/** Rule names are public: reports, ignore rules and fingerprints hold them. */
export const RULES = {
  "instance-profile-missing": rule(
    "broken",
    "critical",
    "The instance profile that it names does not exist.",
    "profiles",
  ),
  "instance-profile-is-a-role": rule(
    "broken",
    "critical",
    "A role's name or ARN stands where an instance profile belongs.",
    "profiles",
    "roles",
  ),
  "instance-profile-has-no-role": rule(
    "broken",
    "critical",
    "The instance profile holds no role, so instances get no credentials.",
    "profiles",
  ),
  "instance-profile-malformed": rule(
    "broken",
    "critical",
    "An ARN or a path stands in a field that takes a bare name, or the reverse.",
  ),
  "role-not-assumable": rule(
    "broken",
    "high",
    "The role's trust policy does not let EC2, or the fleet service, assume it.",
    "profiles",
    "roles",
  ),
  "role-missing": rule(
    "broken",
    "critical",
    "The fleet role, or the role of a planned profile, does not exist.",
    "roles",
  ),
  "image-unavailable": rule(
    "broken",
    "critical",
    "The image is deregistered, disabled or no longer shared, or its parameter is gone.",
    "images",
    "imageAliases",
  ),
  "launch-configuration-missing": rule(
    "broken",
    "critical",
    "The group names a launch configuration that AWS lacks.",
    "launchConfigurations",
  ),
  "launch-template-missing": rule(
    "broken",
    "critical",
    "The launch template, or the version named, does not exist.",
    "templates",
    "templateVersions",
  ),
  "key-pair-missing": rule("broken", "critical", "The key pair does not exist in this region.", "keyPairs"),
  "security-group-missing": rule("broken", "critical", "A security group does not exist.", "securityGroups"),
  "subnet-missing": rule("broken", "critical", "A subnet does not exist.", "subnets"),
  "target-group-missing": rule(
    "broken",
    "critical",
    "A target group does not exist. One made again under the same name has a new ARN.",
    "targetGroups",
  ),
  "reference-destroyed-by-plan": rule(
    "broken",
    "critical",
    "The plan destroys something that this resource goes on using.",
  ),
  "user-data-too-large": rule("broken", "high", "User data decodes to more than the 16,384 bytes that AWS accepts."),
  "volume-setting-rejected": rule("broken", "critical", "IOPS or throughput is set on a volume type that takes none."),
  "expression-leaked": rule(
    "broken",
    "high",
    "The text of an unresolved Terraform expression became a name in the state or in AWS.",
  ),
  "remote-output-missing": rule(
    "broken",
    "high",
    "A planned value reads a remote-state output that the producing state lacks.",
  ),
  "remote-output-empty": rule(
    "broken",
    "high",
    "A planned profile name or role reads a remote-state output that is empty.",
  ),
  "launches-failing": rule(
    "broken",
    "critical",
    "AWS reports that launches are failing now, and no broken reference explains it.",
    "activities",
  ),
  "launch-loop": rule(
    "broken",
    "critical",
    "Instances launch, fail their health check and are replaced, again and again.",
    "activities",
  ),
  "launch-suspended": rule("broken", "high", "The Launch process is suspended. Reported when one group is diagnosed."),
  "subnets-exhausted": rule(
    "broken",
    "critical",
    "No subnet of the group has a free address. Reported when one group is diagnosed.",
    "subnets",
  ),
  "resource-missing": rule("missing", "high", "The state holds it, and a whole listing of AWS does not."),
  "attribute-drift": rule("drift", "medium", "An attribute differs between the state and AWS."),
  "instances-lack-profile": rule(
    "drift",
    "high",
    "Running instances do not have the instance profile that they were launched with.",
    "instances",
  ),
  "remote-output-stale": rule(
    "drift",
    "medium",
    "The producing state has changed an output since this state last read it.",
  ),
  "resource-unmanaged": rule("unmanaged", "low", "No state claims it, and no other controller owns it.", "groups"),
  "planned-change": rule("pending", "low", "The plan really changes this attribute."),
  "planned-create": rule("pending", "low", "The plan creates the resource."),
  "planned-destroy": rule("pending", "medium", "The plan destroys the resource."),
  "planned-replace": rule(
    "pending",
    "medium",
    "The plan replaces the resource on request, because it is tainted, or for no visible cause.",
  ),
  "phantom-spelling": rule("phantom", "low", "The plan and AWS spell the same value differently."),
  "phantom-already-applied": rule(
    "phantom",
    "low",
    "AWS already has what the plan asks for; only the state is behind.",
  ),
  "phantom-blank-override": rule(
    "phantom",
    "low",
    "An override with an empty instance type is never sent, so every plan adds it again.",
  ),
  "phantom-block-device": rule("phantom", "medium", "The plan changes disks that AWS already has exactly so."),
  "phantom-follows": rule("phantom", "low", "The change only follows from another resource's phantom change."),
  "not-read": rule("unknown", "low", "A listing that the check needs is absent, cut short or refused."),
  "out-of-reach": rule("unknown", "low", "It belongs to an account or region that was not read."),
  "state-unsettled": rule(
    "unknown",
    "info",
    "The state is locked, could not be fetched, or is newer than the snapshot.",
  ),
  "cannot-tell": rule("unknown", "low", "The inputs do not hold enough to decide."),
  "plan-failed": rule(
    "unknown",
    "medium",
    "Terraform stopped with an error, so what the plan leaves out proves nothing.",
  ),
  "capacity-moved": rule("notice", "info", "Capacity moved inside its bounds, or a schedule set the bounds."),
  "tag-owned-by-service": rule("notice", "info", "An AWS service or a cluster controller added a tag."),
  "template-version-added": rule(
    "notice",
    "info",
    "The template's latest version is not the state's, but has the same content.",
  ),
  "instances-outdated": rule(
    "notice",
    "info",
    "Running instances were launched from something other than what the group would launch now.",
  ),
  "root-device-misfiled": rule(
    "notice",
    "low",
    "The state files the root disk under ebs_block_device, so the next plan will probably replace the resource for nothing.",
  ),
  "claimed-twice": rule("notice", "medium", "Two addresses manage one AWS resource."),
  "deposed-left-over": rule("notice", "low", "The old half of an unfinished replacement is still in AWS."),
  "profile-recreated": rule("notice", "low", "The instance profile was deleted and made again under the same name."),
  "capacity-at-maximum": rule(
    "notice",
    "medium",
    "The group is at its maximum size. Reported when one group is diagnosed.",
  ),
  "subnet-exhausted": rule(
    "notice",
    "medium",
    "Some of the group's subnets have no free address. Reported when one group is diagnosed.",
  ),
} satisfies Record<string, RuleFacts>;
export type RuleName = keyof typeof RULES;
export const RULE_NAMES = Object.keys(RULES) as RuleName[];
