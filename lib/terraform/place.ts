import { type Attributes, dig, textOf } from "@/lib/base/values";
import { parseArn, REGION_PATTERN, regionOfZone } from "@/lib/model/aws/arn";
import type { Place } from "@/lib/model/terraform/inputs";

/** Where a resource says that it is. Fleets and old groups have no ARN of their own, so their other values speak. */
export function placeOf(attributes: Attributes): Place {
  const own = parseArn(attributes.arn);
  const region = textOf(attributes.region);
  if (own?.account) return { account: own.account, region: own.region };
  const targetGroup = parseArn(dig(attributes, "target_group_arns", 0));
  const zone =
    attributes.availability_zone ??
    dig(attributes, "availability_zones", 0) ??
    dig(attributes, "launch_specification", 0, "availability_zone") ??
    dig(attributes, "launch_template_config", 0, "overrides", 0, "availability_zone");
  return {
    account: (parseArn(attributes.iam_fleet_role) ?? parseArn(attributes.service_linked_role_arn) ?? targetGroup)
      ?.account,
    region: region && REGION_PATTERN.test(region) ? region : (regionOfZone(zone) ?? targetGroup?.region),
  };
}
