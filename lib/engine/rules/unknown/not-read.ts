import { resourceKeyOf } from "@/lib/catalog/resource-type";
import { RESOURCE_TYPES } from "@/lib/catalog/types";
import { autoScalingGroup } from "@/lib/catalog/types/auto-scaling-group";
import type { Lookups, Unread } from "@/lib/model/aws/lookups";
import { listingToFind } from "../../launch/named";
import type { Target } from "../../resource";
import { titleOf } from "../../resource";
import type { Problem, Rule } from "../../rule";

export const couldNotRead = (
  target: Target,
  { listing, reason }: Unread,
  what: string,
  more: Partial<Problem> = {},
): Problem => ({
  target,
  rule: notRead,
  summary: `${what} could not be checked. ${reason}`,
  fix: "Allow that call, or add its output, and check again.",
  cause: `listing ${listing.kind}`,
  obstacle: reason,
  ...more,
});

/** A listing that was not read hides what no state claims, so the account cannot be called whole. */
function unlistedTypes(aws: Lookups): Problem[] {
  const { region } = aws;
  return RESOURCE_TYPES.filter(({ isNeverUnmanaged }) => !isNeverUnmanaged).flatMap(({ listing }) => {
    const absence = aws.absence(listing);
    const target = {
      type: "listing",
      key: `${region}/listing/${listing.kind}`,
      address: listing.noun,
      name: listing.noun,
      region,
    };
    return absence.status === "unread"
      ? couldNotRead(target, absence, `Whether ${region || "the region"} has unmanaged ${listing.noun}`)
      : [];
  });
}

function unlistedGroup(aws: Lookups, name: string): Problem[] {
  const { region } = aws;
  const absence = aws.absence(listingToFind(name));
  const target = {
    type: autoScalingGroup.type,
    key: resourceKeyOf(autoScalingGroup, region, name),
    address: name,
    name,
    region,
  };
  return absence.status === "unread" ? [couldNotRead(target, absence, `The group ${name}`)] : [];
}

export const notRead: Rule = {
  name: "not-read",
  verdict: "unknown",
  severity: "low",
  meaning: "A listing that the check needs is absent, cut short or refused.",
  check: ({ resource }) =>
    resource.presence.status === "unread" && !resource.stored?.deposed
      ? [couldNotRead(resource, resource.presence, titleOf(resource))]
      : [],
  checkAccount({ inputs: { inventory, scope, group }, world, askedAbout }) {
    const regions = inventory.regions.map((region) => world.in(region));
    if (group !== undefined) return askedAbout.length === 0 ? regions.flatMap((aws) => unlistedGroup(aws, group)) : [];
    return scope === "account" ? regions.flatMap(unlistedTypes) : [];
  },
};
