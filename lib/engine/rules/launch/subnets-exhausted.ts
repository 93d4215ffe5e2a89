import { listed, plural } from "@/lib/base/words";
import { groupInstances } from "@/lib/catalog/listings/group-instances";
import type { Subnet } from "@/lib/catalog/listings/subnets";
import { subnets, surelyFree } from "@/lib/catalog/listings/subnets";
import { itemOf } from "@/lib/model/aws/lookups";
import { FROM_OLDER_SNAPSHOT, subnetsOf } from "../../launch/facts";
import type { Launching } from "../../launch/launch-rule";
import { launchRule, notMade, PASSED } from "../../launch/launch-rule";
import { subnetExhausted } from "./subnet-exhausted";

/** Without the list of instances, the group is taken to have what it wants. */
function instancesOf({ aws, launcher }: Launching): number {
  const members = launcher.live && itemOf(aws.find(groupInstances, launcher.name))?.Instances;
  return members?.length ?? Number(launcher.live?.item.DesiredCapacity ?? 0);
}

const idsOf = (some: Subnet[]): string[] => some.map(({ SubnetId }) => SubnetId).sort();

export const subnetsExhausted = launchRule({
  name: "subnets-exhausted",
  severity: "critical",
  meaning: "No subnet of the group or fleet has a free address.",
  title: "The subnets have free addresses",
  warnsAs: subnetExhausted,
  judge(settings, launching) {
    const { subnets: at, maxSize } = settings;
    const all = subnetsOf(settings, launching.aws);
    if (!Array.isArray(all)) return all;
    if (!at || all.length === 0 || all.some(({ Ipv6Native }) => Ipv6Native)) return undefined;
    if (all.some(({ AvailableIpAddressCount }) => typeof AvailableIpAddressCount !== "number"))
      return notMade(FROM_OLDER_SNAPSHOT);
    const room = maxSize?.value === undefined ? 1 : maxSize.value - instancesOf(launching);
    // At its maximum a group only replaces instances, and each leaves its address to the next.
    if (room <= 0) return PASSED;
    const fix = "Add a subnet, or free addresses.";
    const full = idsOf(all.filter(({ AvailableIpAddressCount }) => AvailableIpAddressCount === 0));
    if (full.length > 0)
      return {
        at,
        fix,
        value: full.join(", "),
        isWarning: full.length < all.length,
        problem: `${listed(full, 10)} of ${launching.launcher.name} ${full.length === 1 ? "has" : "have"} no free address.`,
      };
    if (all.reduce((sum, subnet) => sum + (surelyFree(subnet) ?? 0), 0) >= room) return PASSED;
    // From here on the verdict rests on the exact numbers.
    launching.aws.all(subnets);
    const free = all.reduce((sum, { AvailableIpAddressCount = 0 }) => sum + AvailableIpAddressCount, 0);
    if (free >= room) return PASSED;
    const problem = `${launching.launcher.name} needs ${plural(room, "more address", "more addresses")} to reach its maximum size, and there ${free === 1 ? "is" : "are"} ${free} in ${listed(idsOf(all), 10)}.`;
    return { at, fix, value: idsOf(all).join(", "), isWarning: true, problem };
  },
});
