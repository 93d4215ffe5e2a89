import { type Attributes, blocksOf, isEmpty, type Json, textOf, UNKNOWN } from "@/lib/base/values";
import { block, type Field, flag, map, number, opaque, type Surroundings, strings, text } from "@/lib/diff/field";
import { lastSegment, parseArn } from "@/lib/model/aws/arn";
import { itemOf } from "@/lib/model/aws/lookups";
import { findTemplate } from "../listings/templates";
import { PLACEHOLDER_ID } from "../references";

type Options = Partial<Field>;

export const identityFields: Field[] = [
  text("id", { reading: "The identity by which the two sides are joined.", identifies: true }),
  text("region", { terraformOnly: "Says where to look, not what is there.", identifies: true, computed: true }),
];
export const arn = text("arn", { reading: "Assigned by AWS.", identifies: true });
export const namePrefix = text("name_prefix", { terraformOnly: "Only seeds the generated name.", computed: true });
export const timeouts = opaque("timeouts", { terraformOnly: "How long Terraform waits." });

/** Tags with the `aws:` prefix are AWS's own, and the provider drops them. */
type Tag = { Key: string; Value?: string; PropagateAtLaunch?: boolean };

export const userTags = (tags: Json | undefined): Tag[] =>
  (blocksOf(tags) as Tag[]).filter((tag) => typeof tag.Key === "string" && !tag.Key.startsWith("aws:"));
export const tagMap = (tags: Json | undefined): Record<string, string> =>
  Object.fromEntries(userTags(tags).map((tag) => [tag.Key, tag.Value ?? ""]));

export const tagFields = (options: Options = {}): Field[] => [
  map("tags", {
    api: (source) => tagMap(source.Tags),
    also: ["tags_all"],
    holdsTags: true,
    why: "The provider's default_tags already set it.",
    ...options,
  }),
  map("tags_all", { merged: true, computed: true, derived: true, api: () => undefined }),
];

export const decimal = (name: string, options: Options = {}): Field =>
  text(name, {
    canonical: (value) => (Number.isNaN(Number(value)) ? value : String(Number(value))),
    why: "They are the same number.",
    // The provider stores every number that AWS gives, 0 too, and without an exponent.
    inHcl: (value) =>
      typeof value === "number" ? value.toLocaleString("en", { useGrouping: false, maximumFractionDigits: 20 }) : value,
    ...options,
  });

/** A time as the provider stores it. Any other spelling is a change, and for some types a replacement. */
export const inSeconds = (time: Json | undefined): string | undefined =>
  textOf(time)?.replace(/(\.\d+)?(Z|\+00:00)$/, "Z");

export const instant = (name: string, options: Options = {}): Field =>
  text(name, {
    canonical: (value) => String(Math.floor(Date.parse(value) / 1000) || value),
    why: "They are the same instant.",
    inHcl: inSeconds,
    ...options,
  });

/** For enums that AWS spells `lowestPrice` in one place and `lowest-price` in another. */
export const keyword = (name: string, awsDefault: string, options: Options = {}): Field =>
  text(name, {
    awsDefault,
    plansDefault: !options.computed,
    canonical: (value) => value.toLowerCase().replaceAll("-", ""),
    why: "AWS takes them for the same setting.",
    ...options,
  });

/** For an enum to which AWS has values that the provider refuses. */
export const onlyOneOf = (...taken: string[]): Options => ({
  whyNotInHcl: (value) =>
    !value || taken.includes(String(value)) ? undefined : `is ${value}, which the provider refuses`,
});

const isHere = (place: { account?: string; region?: string }, surroundings: Surroundings): boolean =>
  (!surroundings.account || place.account === surroundings.account) &&
  (!surroundings.region || !place.region || place.region === surroundings.region);

/** A key's id, or its alias. */
export function keyIdIn(value: string, surroundings: Surroundings): string {
  const key = parseArn(value);
  return key && isHere(key, surroundings) ? key.resource.replace(/^key\//, "") : value;
}

export const kmsKey = (options: Options = {}): Field =>
  text("kms_key_id", {
    canonical: (value, _owner, surroundings) => keyIdIn(value, surroundings),
    why: "The ARN is that of the same key, in this account and region.",
    ...options,
  });

export const caseless: Options = { canonical: (name) => name.toLowerCase(), why: "IAM names ignore case." };

/** For tags that no listing returns: only a plan's two halves can be compared. */
export const unlistedTagFields = (): Field[] => tagFields({ api: () => undefined, keptWhenOmitted: true });

export const profileSpelling: Options = {
  canonical(value, _owner, surroundings) {
    const profile = parseArn(value);
    if (!profile) return value.toLowerCase();
    return profile.resource.startsWith("instance-profile/") && isHere(profile, surroundings)
      ? lastSegment(value).toLowerCase()
      : value;
  },
  why: "The name and the ARN mean the same instance profile.",
};

const gp3Default = (name: string, baseline: number): Field =>
  number(name, {
    computed: true,
    canonical: (value, volume) => (volume.volume_type === "gp3" && Number(value) === baseline ? undefined : value),
    why: "A gp3 volume gets 3,000 IOPS and 125 MiB/s when none are named.",
  });

export const volumeFields: Field[] = [
  number("volume_size", { computed: true }),
  text("volume_type", { computed: true }),
  gp3Default("iops", 3000),
  gp3Default("throughput", 125),
];

/** A template by id, by name or by both. AWS returns both, whichever was configured. */
export function templateSpecification(id: string, name: string, version: Options = {}): Field[] {
  const known = (source: Attributes, surroundings: Surroundings) =>
    itemOf(
      findTemplate(surroundings.aws, {
        LaunchTemplateId: textOf(source.LaunchTemplateId),
        LaunchTemplateName: textOf(source.LaunchTemplateName),
      }),
    );
  const half = (own: string, other: string, api: "LaunchTemplateId" | "LaunchTemplateName"): Options => ({
    computed: true,
    api: (source, surroundings) =>
      source[api] ?? (surroundings.isVerbatim ? undefined : known(source, surroundings)?.[api]),
    view: (owner) =>
      (isEmpty(owner[own]) || (owner[id] === PLACEHOLDER_ID && own === id)) && !isEmpty(owner[other])
        ? UNKNOWN
        : owner[own],
  });
  return [
    text(id, half(id, name, "LaunchTemplateId")),
    text(name, { ...half(name, id, "LaunchTemplateName"), notInHcl: id }),
    text("version", { computed: true, awsDefault: "$Default", why: "No version means $Default.", ...version }),
  ];
}

const range = (name: string, min: Options = {}): Field => block(name, [number("min", min), number("max")]);

/** AWS takes a minimum of 0 for memory and CPUs. The provider does not, and only in a group can it be left out. */
export const MINIMUM_OF_ONE: Options = {
  whyNotInHcl: (min) => (min ? undefined : "is 0, which AWS takes and the provider refuses"),
};

/** A maximum of 0 rules accelerators out. The state has 0 for no maximum too, but then it has a minimum or no block. */
const acceleratorCount = block("accelerator_count", [
  number("min"),
  number("max", { zeroCounts: true, canonical: (value, count) => (value === "0" && count.min ? undefined : value) }),
]);

export const instanceRequirements = ({ without, minimum }: { without?: string; minimum?: Options } = {}): Field =>
  block(
    "instance_requirements",
    [
      ...[
        "accelerator_manufacturers",
        "accelerator_names",
        "accelerator_types",
        "allowed_instance_types",
        "cpu_manufacturers",
        "excluded_instance_types",
        "instance_generations",
        "local_storage_types",
      ].map((name) => strings(name)),
      text("bare_metal", { awsDefault: "excluded" }),
      text("burstable_performance", { awsDefault: "excluded" }),
      text("local_storage", { awsDefault: "included" }),
      number("max_spot_price_as_percentage_of_optimal_on_demand_price"),
      number("on_demand_max_price_percentage_over_lowest_price"),
      number("spot_max_price_percentage_over_lowest_price"),
      flag("require_hibernate_support"),
      acceleratorCount,
      ...[
        "accelerator_total_memory_mib",
        "baseline_ebs_bandwidth_mbps",
        "memory_gib_per_vcpu",
        "network_bandwidth_gbps",
        "network_interface_count",
        "total_local_storage_gb",
      ].map((name) => range(name)),
      range("memory_mib", minimum),
      range("vcpu_count", minimum),
    ].filter((field) => field.name !== without),
  );

export const metadataFields: Field[] = [
  text("http_endpoint", { computed: true, awsDefault: "enabled" }),
  text("http_tokens", { computed: true }),
  number("http_put_response_hop_limit", { computed: true }),
];

/** Why an order matters that AWS gives no meaning. */
export const COMPARED_BY_POSITION = "Terraform compares this list by position, so another order is a change to it.";
