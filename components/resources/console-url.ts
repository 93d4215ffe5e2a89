import { partitionOf, REGION_PATTERN } from "@/lib/model/aws/arn";
import type { JudgedType } from "@/lib/model/terraform";

const HOSTS: Record<string, string> = {
  aws: "console.aws.amazon.com",
  "aws-cn": "console.amazonaws.cn",
  "aws-us-gov": "console.amazonaws-us-gov.com",
};

const PAGES: Record<Exclude<JudgedType, "aws_iam_instance_profile">, string> = {
  aws_autoscaling_group: "AutoScalingGroupDetails:id=",
  aws_launch_configuration: "LaunchConfigurations:launchConfigurationName=",
  aws_launch_template: "LaunchTemplateDetails:launchTemplateId=",
  aws_spot_fleet_request: "SpotInstancesDetails:id=",
};

/** The console has no page for an instance profile. */
export function consoleUrl({
  type,
  region,
  awsId,
}: {
  type: JudgedType;
  region: string;
  awsId?: string;
}): string | undefined {
  const host = HOSTS[partitionOf(region)];
  if (!host || !awsId || type === "aws_iam_instance_profile" || !REGION_PATTERN.test(region)) return undefined;
  return `https://${host}/ec2/home?region=${region}#${PAGES[type]}${encodeURIComponent(awsId)}`;
}
