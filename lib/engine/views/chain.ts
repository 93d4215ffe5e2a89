import { type Attributes, textOf } from "@/lib/base/values";
import { type Reference, referencesOf } from "@/lib/catalog/references";
import { RESOURCE_TYPES } from "@/lib/catalog/types";
import { templateSource } from "@/lib/catalog/types/launch-template";
import { fromAws } from "@/lib/diff/from-aws";
import { lastSegment } from "@/lib/model/aws/arn";
import { GLOBAL } from "@/lib/model/aws/inventory";
import { RULES } from "@/lib/model/findings/verdicts";
import type { ChainLink } from "@/lib/model/findings/views";
import type { JudgedType } from "@/lib/model/terraform";
import type { Examined } from "../context";
import { nounOf } from "../draft";
import { resourceKeyOf } from "../live";
import { faultOf, TARGETS } from "../resolve";
import { itemOf } from "../world";

function linksFrom(examined: Examined, type: JudgedType, attributes: Attributes): ChainLink[] {
  const references = referencesOf(RESOURCE_TYPES[type].fields, attributes);
  const distinct = new Map(
    references.map((reference) => [`${reference.kind} ${reference.value} ${reference.template?.Version}`, reference]),
  );
  return [...distinct.values()].map((reference) => linkOf(examined, reference));
}

/** What lies beyond a reference whose target has references of its own. */
function beyond(examined: Examined, { kind, value, template: specification }: Reference): Partial<ChainLink> {
  const {
    context: { world },
    subject: { region },
    around,
  } = examined;
  const below = (type: JudgedType, source: Attributes): ChainLink[] =>
    linksFrom(examined, type, fromAws(RESOURCE_TYPES[type].fields, source, around));
  if (kind === "launchConfiguration") {
    const configuration = itemOf(world.find("launchConfigurations", region, value));
    return configuration
      ? {
          resourceKey: resourceKeyOf("aws_launch_configuration", region, value),
          links: below("aws_launch_configuration", configuration),
        }
      : {};
  }
  if (specification) {
    const template = itemOf(world.template(region, specification));
    const version = template && itemOf(world.version(region, template, specification.Version));
    if (!template || !version) return {};
    const resourceKey = resourceKeyOf("aws_launch_template", region, template.LaunchTemplateId);
    return {
      name: `${template.LaunchTemplateName}, version ${version.VersionNumber}`,
      resourceKey,
      links: below("aws_launch_template", templateSource(template, version)),
    };
  }
  const profile =
    TARGETS[kind].listing === "profiles"
      ? itemOf(world.find("profiles", GLOBAL, lastSegment(value).toLowerCase()))
      : undefined;
  if (!profile) return {};
  const links = (profile.Roles ?? []).map(
    ({ RoleName }): ChainLink => ({ noun: "role", name: RoleName, status: "ok", links: [] }),
  );
  return {
    name: profile.InstanceProfileName,
    resourceKey: resourceKeyOf("aws_iam_instance_profile", GLOBAL, profile.InstanceProfileName),
    links,
  };
}

function linkOf(examined: Examined, reference: Reference): ChainLink {
  const fault = faultOf(examined.context, examined.subject, reference);
  const status = !fault ? "ok" : RULES[fault.rule].verdict === "broken" ? "broken" : "unknown";
  return {
    noun: TARGETS[reference.kind].noun,
    name: reference.value,
    status,
    note: fault?.unread?.reason ?? fault?.problem,
    links: [],
    ...(fault?.rule !== "out-of-reach" && beyond(examined, reference)),
  };
}

/** Everything that the next instance needs, as AWS has it now. */
export function chainOf(examined: Examined): ChainLink | undefined {
  const { subject, aws } = examined;
  if (!aws) return undefined;
  const role = subject.type === "aws_iam_instance_profile" ? textOf(aws.role) : undefined;
  const links: ChainLink[] = role
    ? [{ noun: "role", name: role, status: "ok", links: [] }]
    : linksFrom(examined, subject.type, aws);
  return links.length === 0 ? undefined : { noun: nounOf(subject), name: subject.name, status: "ok", links };
}
