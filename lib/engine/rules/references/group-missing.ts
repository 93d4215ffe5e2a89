import { groups } from "@/lib/catalog/listings/groups";
import { REFERS_TO } from "@/lib/catalog/referents";
import { resourceKeyOf } from "@/lib/catalog/resource-type";
import { autoScalingGroup } from "@/lib/catalog/types/auto-scaling-group";
import { groupNameIn } from "@/lib/catalog/types/capacity-provider";
import { referenceRule, unlessFound } from "../../launch/reference-rule";

export const groupMissing = referenceRule({
  name: "group-missing",
  verdict: "broken",
  severity: "critical",
  meaning: "The Auto Scaling group behind a capacity provider does not exist.",
  to: [REFERS_TO.group],
  knowsThePlan: true,
  judge(reference, { estate, aws, moment }) {
    const name = groupNameIn(reference.value);
    if (moment === "planned" && estate.future?.provided(groups, aws.region, name)) return undefined;
    const cause = `gone ${resourceKeyOf(autoScalingGroup, aws.region, name)}`;
    return unlessFound(aws.find(groups, name), { ...reference, value: name }, { cause });
  },
});
