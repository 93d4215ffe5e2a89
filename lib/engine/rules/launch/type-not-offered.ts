import { listed } from "@/lib/base/words";
import { typeOfferings } from "@/lib/catalog/listings/type-offerings";
import { instanceTypeOf, zonesOf } from "../../launch/facts";
import { launchRule, notMade, PASSED } from "../../launch/launch-rule";

export const typeNotOffered = launchRule({
  name: "type-not-offered",
  severity: "critical",
  meaning: "The instance type is offered in none of the zones that the group or fleet launches in.",
  title: "The instance type is offered in the zones",
  judge(settings, { aws }) {
    const at = settings.instanceType;
    const zones = zonesOf(settings, aws);
    if (!Array.isArray(zones)) return zones;
    if (!at?.value || zones.length === 0) return undefined;
    const offerings = aws.where(typeOfferings, "InstanceType", at.value);
    const absence = aws.absence(typeOfferings, at.value);
    if (absence.status === "unread") return absence;
    if (offerings.some(({ LocationType = "availability-zone" }) => LocationType !== "availability-zone"))
      return notMade("The offerings were not listed by zone.");
    // A type that does not exist has a rule of its own.
    if (offerings.length === 0 && instanceTypeOf(settings, aws).status === "gone") return undefined;
    const offered = offerings.map(({ Location }) => Location).sort();
    const lacking = zones.filter((zone) => !offered.includes(zone));
    if (lacking.length === 0) return PASSED;
    return {
      at,
      value: at.value,
      isWarning: lacking.length < zones.length,
      problem: `${at.value} is not offered in ${listed(lacking, 10)}.`,
      fix:
        offered.length > 0
          ? `Use subnets in ${listed(offered, 10)}, or another instance type.`
          : "Use another instance type.",
    };
  },
});
