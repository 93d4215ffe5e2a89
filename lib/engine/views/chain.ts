// Everything that the next instance needs, as a tree.

import { groupBy, unique } from "@/lib/base/collections";
import type { Attributes } from "@/lib/base/values";
import { textOf } from "@/lib/base/values";
import { profiles } from "@/lib/catalog/listings/profiles";
import { iamId } from "@/lib/catalog/listings/roles";
import type { Reference } from "@/lib/catalog/references";
import { referencesOf } from "@/lib/catalog/references";
import { REFERS_TO } from "@/lib/catalog/referents";
import { resourceKeyOf } from "@/lib/catalog/resource-type";
import { autoScalingGroup } from "@/lib/catalog/types/auto-scaling-group";
import { groupNameIn } from "@/lib/catalog/types/capacity-provider";
import { instanceProfile } from "@/lib/catalog/types/instance-profile";
import { role } from "@/lib/catalog/types/role";
import { GLOBAL } from "@/lib/model/aws/inventory";
import { itemOf } from "@/lib/model/aws/lookups";
import { fold } from "@/lib/model/findings/outcome";
import { KMS_KEY, SNAPSHOT } from "@/lib/model/findings/spellings";
import type { ChainLink } from "@/lib/model/findings/views";
import type { Comparison } from "../comparison";
import type { Estate } from "../estate";
import type { Launch, Settings } from "../launch/graph";
import { isOverridden } from "../launch/graph";
import { foreignAccountOf, PROFILE_REFERENTS, profileKeyOf } from "../launch/iam";
import type { Launching } from "../launch/launch-results";
import { findSource } from "../launch/sources";
import { keyUsesOf, resolveKey } from "../launch/volumes";
import type { Resource } from "../resource";
import { nounOf } from "../resource";
import type { Failed, Result } from "../results";
import { passed } from "../results";
import type { Rule } from "../rule";
import { architectureMismatch } from "../rules/launch/architecture-mismatch";
import { bootModeUnsupported } from "../rules/launch/boot-mode-unsupported";
import { classicBalancerMissing } from "../rules/launch/classic-balancer-missing";
import { ebsOptimizedUnsupported } from "../rules/launch/ebs-optimized-unsupported";
import { enaRequired } from "../rules/launch/ena-required";
import { instanceTypeUnknown } from "../rules/launch/instance-type-unknown";
import { keyAccessDenied } from "../rules/launch/key-access-denied";
import { keyUnusable } from "../rules/launch/key-unusable";
import { placementGroupMissing } from "../rules/launch/placement-group-missing";
import { placementStrategyUnsupported } from "../rules/launch/placement-strategy-unsupported";
import { quotaTooLow } from "../rules/launch/quota-too-low";
import { reservationUnusable } from "../rules/launch/reservation-unusable";
import { snapshotUnavailable } from "../rules/launch/snapshot-unavailable";
import { typeNotOffered } from "../rules/launch/type-not-offered";
import { volumeTooSmall } from "../rules/launch/volume-too-small";
import type { Table } from "../table";

const link = (noun: string, name: string, more: Partial<ChainLink>): ChainLink => ({
  noun,
  name,
  status: "ok",
  links: [],
  ...more,
});

const STATUS_BY_ANSWER = { failed: "broken", "not-read": "unknown", "cannot-know": "unknown", passed: "ok" } as const;

/** A link is as good as the results about its value. A warning is noted, and breaks nothing. */
function judgedLeaf(noun: string, name: string, results: Result[]): ChainLink {
  const faultIn = (result: Result): NonNullable<Failed["faults"]>[number] | undefined =>
    result.outcome === "failed"
      ? result.faults?.find(({ value, problem }) => value === name || problem.includes(name))
      : undefined;
  const outcomes = results.map((result) =>
    result.outcome === "failed" && (faultIn(result)?.isWarning ?? !faultIn(result)) ? passed() : result,
  );
  const doubt = results.find((result) => result.outcome === "unknown");
  return link(noun, name, {
    status: STATUS_BY_ANSWER[fold(outcomes)],
    note: results.map(faultIn).find(Boolean)?.problem ?? doubt?.reason,
  });
}

function keysOfLaunch(estate: Estate, { settings, launcher, source }: Launch): string[] {
  const launching: Launching = { estate, aws: estate.world.in(launcher.region), when: "now", launcher, source };
  return keyUsesOf(settings, launching.aws).flatMap((use) => {
    if ("status" in use) return [];
    const key = resolveKey(use.written, launching);
    return "id" in key ? key.id : use.written;
  });
}

const ofSetting =
  (pickValue: (settings: Settings) => string | string[] | undefined) =>
  (_estate: Estate, { settings }: Launch): string[] =>
    [pickValue(settings) ?? []].flat();

const JUDGED_LINKS: [noun: string, namesIn: (estate: Estate, launch: Launch) => string[], rules: Rule[]][] = [
  [
    "instance type",
    ofSetting(({ instanceType }) => instanceType?.value),
    [
      instanceTypeUnknown,
      architectureMismatch,
      bootModeUnsupported,
      enaRequired,
      ebsOptimizedUnsupported,
      typeNotOffered,
      quotaTooLow,
    ],
  ],
  [
    SNAPSHOT,
    ofSetting(({ disks }) => unique(disks?.value?.map(({ ebs }) => textOf(ebs?.snapshot_id)) ?? [])),
    [snapshotUnavailable, volumeTooSmall],
  ],
  [KMS_KEY, keysOfLaunch, [keyUnusable, keyAccessDenied]],
  [
    "placement group",
    ofSetting(({ placementGroup }) => placementGroup?.value),
    [placementGroupMissing, placementStrategyUnsupported],
  ],
  ["capacity reservation", ofSetting(({ reservations: reserved }) => reserved?.value), [reservationUnusable]],
  ["Classic Load Balancer", ofSetting(({ classicBalancers: attached }) => attached?.value), [classicBalancerMissing]],
];

function judgedLinks(estate: Estate, table: Table, launcher: Resource): ChainLink[] {
  const launches = estate.graph.launchesOf(launcher).filter(({ isIncomplete }) => !isIncomplete);
  if (launches.length === 0) return [];
  return JUDGED_LINKS.flatMap(([noun, namesIn, rules]) => {
    const names = unique(launches.flatMap((launch) => namesIn(estate, launch)));
    if (names.length === 0) return [];
    const rows = table.ofLaunch(launcher).filter(({ rule }) => rules.some((each) => each === rule));
    const results = rows.map(({ result }) => result);
    return names.map((name) => judgedLeaf(noun, name, results));
  });
}

const roleLink = (estate: Estate, name: string): ChainLink =>
  link(role.noun, name, { resourceKey: estate.resourceAt(resourceKeyOf(role, GLOBAL, name))?.key });

/** What lies beyond a reference whose target has references of its own. */
function beyond(estate: Estate, table: Table, owner: Resource, reference: Reference): Partial<ChainLink> {
  if (reference.to === REFERS_TO.template || reference.to === REFERS_TO.launchConfiguration) {
    const found = findSource(estate, "now", owner, reference);
    if (found.status !== "found") return {};
    const { resource, attributes, version } = found.source;
    const launches = estate.graph.launchesOf(owner).filter(({ source }) => source === found.source);
    const isUsed = (inner: Reference): boolean =>
      launches.length === 0 || launches.some((launch) => !isOverridden(launch, inner));
    return {
      name: version ? `${resource.name}, version ${version}` : resource.name,
      resourceKey: resource.key,
      links: linksFrom(estate, table, resource, attributes, isUsed),
    };
  }
  if (reference.to === REFERS_TO.group) {
    const name = groupNameIn(reference.value);
    return { name, resourceKey: estate.resourceAt(resourceKeyOf(autoScalingGroup, owner.region, name))?.key };
  }
  const profile = PROFILE_REFERENTS.includes(reference.to)
    ? itemOf(estate.world.in(owner.region).find(profiles, iamId(reference.value)))
    : undefined;
  if (!profile) return {};
  return {
    name: profile.InstanceProfileName,
    resourceKey: profileKeyOf(profile.InstanceProfileName),
    links: profile.Roles.map(({ RoleName }) => roleLink(estate, RoleName)),
  };
}

/** Every group that launches from a template shows that template's links. */
const resultsByValue = (estate: Estate, table: Table, owner: Resource): Map<string | undefined, Result[]> =>
  estate.once(table, owner.key, () =>
    groupBy(
      table.about(owner.key).map(({ result }) => result),
      ({ reference }) => reference?.value,
    ),
  );

function linkOf(estate: Estate, table: Table, owner: Resource, reference: Reference): ChainLink {
  const { to, value } = reference;
  const isAboutIt = ({ origin, reference: judged }: Result): boolean =>
    origin !== "plan" && judged?.to === to && judged.template?.Version === reference.template?.Version;
  const results = (resultsByValue(estate, table, owner).get(value) ?? []).filter(isAboutIt);
  const fault = results.find((result) => result.outcome === "failed");
  const isElsewhere = foreignAccountOf(value, { aws: estate.world.in(owner.region), target: owner });
  return link(to.noun, value, {
    status: STATUS_BY_ANSWER[fold(results)],
    note: fault?.faults?.[0]?.problem ?? results.find((result) => result.outcome === "unknown")?.reason,
    ...(!isElsewhere && beyond(estate, table, owner, reference)),
  });
}

function linksFrom(
  estate: Estate,
  table: Table,
  owner: Resource,
  attributes: Attributes,
  isUsed = (_reference: Reference): boolean => true,
): ChainLink[] {
  const references = referencesOf(owner.definition.fields, attributes).filter(isUsed);
  const distinct = new Map(
    references.map((reference) => [
      `${reference.to.noun} ${reference.value} ${reference.template?.Version}`,
      reference,
    ]),
  );
  return [...distinct.values()].map((reference) => linkOf(estate, table, owner, reference));
}

export function chainOf({ estate, resource, aws }: Comparison, table: Table): ChainLink | undefined {
  if (!aws) return undefined;
  const heldRole = resource.definition === instanceProfile ? textOf(aws.role) : undefined;
  const links = heldRole
    ? [roleLink(estate, heldRole)]
    : [
        ...linksFrom(estate, table, resource, estate.graph.attributesOf(resource) ?? aws),
        ...judgedLinks(estate, table, resource),
      ];
  return links.length === 0 ? undefined : link(nounOf(resource), resource.name, { links });
}
