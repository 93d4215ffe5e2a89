import { launchChecksOf } from "../../launch/checks";
import { isLauncher, isRunning, titleOf } from "../../resource";
import type { Rule } from "../../rule";
import { failureOf } from "../../running/activities";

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
    /^launchSpecUnusable|SpotMaxPriceTooLow|Spot request price/i,
    "there is no spot capacity at this price",
    "Raise the price, or leave it out to pay up to the on-demand price. More instance types and zones help too.",
  ],
  [
    /no Spot capacity|capacity-not-available|UnfulfillableCapacity/i,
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
    /not supported|Unsupported|ConfigurationInvalid/i,
    "AWS rejects the launch settings",
    "Change the setting that the message names.",
  ],
];

export const launchesFailing: Rule = {
  name: "launches-failing",
  verdict: "broken",
  severity: "critical",
  meaning: "AWS reports that launches are failing now, and no other broken finding explains it.",
  check(comparison) {
    const { estate, resource } = comparison;
    if (!isLauncher(resource) || !isRunning(resource)) return undefined;
    const failure = failureOf(comparison);
    if (!failure) return [];
    if (launchChecksOf(estate, resource).some(({ stopsLaunch }) => stopsLaunch))
      return [{ target: resource, skipped: "Launches still fail, and another finding now says why." }];
    const { words, evidence } = failure;
    const [, cause, fix] = CAUSES.find(([pattern]) => pattern.test(words ?? "")) ?? [];
    return [
      {
        target: resource,
        summary: `${titleOf(resource)} is failing to launch instances${cause ? `: ${cause}` : ""}.`,
        evidence: [...(words ? [`AWS says: ${words}`] : []), ...evidence],
        values: { aws: cause ?? "launches fail" },
        fix: fix ?? "Put right what AWS's message names.",
        cause: cause && `${cause} ${resource.region}`,
      },
    ];
  },
};
