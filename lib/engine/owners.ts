import { blocksOf, dig, textOf } from "@/lib/base/values";
import { type Context, usersOf } from "./context";
import { siblingsOf } from "./siblings";
import type { Subject } from "./subject";

/** The specific controllers come before CloudFormation, which several of them use. */
const CONTROLLERS: { name: string; tag: RegExp; named?: RegExp }[] = [
  { name: "EKS", tag: /^eks:nodegroup-name$/ },
  {
    name: "Elastic Beanstalk",
    tag: /^elasticbeanstalk:environment-(id|name)$/,
    named: /^(awseb-e-|AWSEBEC2LaunchTemplate_)/,
  },
  {
    name: "Karpenter",
    tag: /^karpenter\.(sh\/(nodepool|provisioner-name)|k8s\.aws\/(cluster|ec2nodeclass))$/,
    named: /^karpenter\.k8s\.aws\//,
  },
  { name: "AWS Batch", tag: /^AWSBatchServiceTag$/, named: /^(AWSBatch-|Batch-lt-)/ },
  { name: "EMR", tag: /^aws:elasticmapreduce:/ },
  { name: "CodeDeploy", tag: /^CodeDeployProvisioningDeploymentId$/, named: /^CodeDeploy_.+_d-\w+$/ },
  { name: "Spinnaker", tag: /^spinnaker:application$/ },
  { name: "kOps", tag: /^kops\.k8s\.io\/instancegroup$/ },
  { name: "CloudFormation", tag: /^aws:cloudformation:stack-(id|name)$/ },
];

/** Tags that services put on resources that Terraform owns. */
export const isServiceTag = (key: string): boolean =>
  /^(AmazonECSManaged$|eks:|k8s\.io\/cluster-autoscaler\/|kubernetes\.io\/cluster\/|elasticbeanstalk:|CodeDeployProvisioningDeploymentId$)/.test(
    key,
  );

/** The other controller that owns a resource which no state claims. */
export function ownerOf(context: Context, subject: Subject): string | undefined {
  if (subject.workspace || !subject.live) return undefined;
  const { item } = subject.live;
  if (dig(item, "Operator", "Managed") === true) return textOf(dig(item, "Operator", "Principal")) ?? "an AWS service";
  if (siblingsOf(context.siblings, subject, "aws_eks_node_group").length > 0) return "EKS";
  const keys = blocksOf(item.Tags).map((tag) => String(tag.Key));
  const own = CONTROLLERS.find(
    ({ tag, named }) => keys.some((key) => tag.test(key)) || named?.test(subject.name),
  )?.name;
  // Launch configurations have no tags, and a controller's templates often have none.
  return (
    own ??
    usersOf(context, subject)
      .map(({ user }) => ownerOf(context, user))
      .find(Boolean)
  );
}
