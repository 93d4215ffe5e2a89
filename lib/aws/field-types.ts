// The SDK gives each field its documented type. A saved file may have been edited, and the rules rely on these.
import { isRecord, type Json } from "@/lib/base/values";

type Check = (value: Json) => boolean;

const fields = (check: Check, names: string): [string, Check][] => names.split(/\s+/).map((name) => [name, check]);

const CHECKS = new Map([
  ...fields(
    (value) => typeof value === "string",
    `Arn AutoScalingGroupName AvailabilityZone ActivityStatus Cause Description DeviceName EventDescription EventSubType
    EventType Fleet Group GroupName ImageId InstanceId InstanceType Key LaunchConfigurationName LaunchTemplateId
    LaunchTemplateName LifecycleState Name ProfileArn RootDeviceName RootDeviceType SpotFleetRequestId
    SpotFleetRequestState State StatusCode StatusMessage Version VirtualName VpcId`,
  ),
  ...fields(
    (value) => typeof value === "number",
    `AvailableIpAddressCount DefaultVersionNumber DesiredCapacity LatestVersionNumber MaxCapacity MaxSize MinCapacity
    MinSize VersionNumber`,
  ),
  ...fields(isRecord, "Ebs LaunchTemplate LaunchTemplateData SpotFleetRequestConfig"),
  ...fields((value) => Array.isArray(value) && value.every(isRecord), "BlockDeviceMappings Instances Roles Tags"),
]);

/** The first field, in a value or under it, that AWS would never have written so. */
export function mistypedField(value: Json | undefined): string | undefined {
  if (Array.isArray(value)) {
    for (const each of value) {
      const found = mistypedField(each);
      if (found) return found;
    }
  } else if (isRecord(value))
    for (const name in value) {
      const [check, each] = [CHECKS.get(name), value[name]];
      if (!check || each === undefined || each === null) continue;
      const found = check(each) ? mistypedField(each) : name;
      if (found) return found;
    }
  return undefined;
}
