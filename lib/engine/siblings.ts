import { append, unique } from "@/lib/base/collections";
import { type Attributes, blocksOf, dig, recordOf, textOf, textsOf } from "@/lib/base/values";
import type { StateResource, Workspace } from "@/lib/model/terraform";
import type { Subject } from "./subject";

/** Resources that own part of a judged one, from every state, by the id of what they belong to. */
export type Siblings = Map<string, StateResource[]>;

export function siblingsIn(workspaces: Workspace[]): Siblings {
  const siblings: Siblings = new Map();
  for (const resource of workspaces.flatMap((workspace) => workspace.state.resources)) {
    const { autoscaling_group_name: group, resource_id: id, resources } = resource.attributes;
    if (!group && !id && !resources) continue;
    const nodeGroups = blocksOf(dig(resources, 0, "autoscaling_groups")).map((each) => textOf(each.name));
    for (const owned of unique([textOf(group), textOf(id)?.replace("spot-fleet-request/", ""), ...nodeGroups]))
      append(siblings, owned, resource);
  }
  return siblings;
}

export function siblingsOf(
  siblings: Siblings,
  { awsId = "", region, stored }: Subject,
  type?: string,
): StateResource[] {
  const agrees = (a: string | undefined, b: string | undefined): boolean => !a || !b || a === b;
  return (siblings.get(awsId) ?? []).filter(
    (each) => (!type || each.type === type) && agrees(each.region, region) && agrees(each.account, stored?.account),
  );
}

function attach(expected: Attributes, identifier: string | undefined): void {
  if (!identifier) return;
  if (identifier.includes(":vpc-lattice:"))
    expected.traffic_source = [...blocksOf(expected.traffic_source), { identifier }];
  else {
    const name = identifier.startsWith("arn:") ? "target_group_arns" : "load_balancers";
    expected[name] = unique([...textsOf(expected[name]), identifier]);
  }
}

/** What the states as a whole expect: a group's own entry lags its attachments until its next refresh. */
export function expectedAttributes(stored: Attributes, siblings: StateResource[]): Attributes {
  if (siblings.length === 0) return stored;
  const expected = { ...stored };
  for (const { type, attributes } of siblings) {
    if (type === "aws_autoscaling_attachment")
      attach(
        expected,
        textOf(attributes.lb_target_group_arn) ?? textOf(attributes.alb_target_group_arn) ?? textOf(attributes.elb),
      );
    if (type === "aws_autoscaling_traffic_source_attachment")
      attach(expected, textOf(dig(attributes, "traffic_source", 0, "identifier")));
    if (type === "aws_autoscaling_group_tag") {
      const key = dig(attributes, "tag", 0, "key");
      expected.tag = [...blocksOf(expected.tag).filter((tag) => tag.key !== key), ...blocksOf(attributes.tag)];
    }
    if (type === "aws_ec2_tag")
      expected.tags = { ...recordOf(expected.tags), [String(attributes.key)]: attributes.value ?? "" };
  }
  return expected;
}
