import { listed } from "@/lib/base/words";
import { classicBalancers } from "@/lib/catalog/listings/classic-balancers";
import { findNamed, isGoneAt, worstOf } from "../../launch/facts";
import { launchRule, PASSED, unlessGone } from "../../launch/launch-rule";

export const classicBalancerMissing = launchRule({
  name: "classic-balancer-missing",
  severity: "critical",
  meaning: "An attached Classic Load Balancer does not exist.",
  title: "Each Classic Load Balancer exists",
  judge({ classicBalancers: at }, launching) {
    if (!at?.value) return undefined;
    const found = at.value.map((name) => ({ name, balancer: findNamed(launching, classicBalancers, name) }));
    const gone = found
      .filter(({ balancer }) => balancer.status === "gone")
      .map(({ name }) => name)
      .sort();
    if (gone.length === 0)
      return worstOf(found.map(({ balancer }) => (balancer.status === "found" ? PASSED : unlessGone(balancer))));
    return {
      at,
      value: gone.join(", "),
      problem: `The Classic Load Balancer ${listed(gone, 10)} ${isGoneAt(launching.moment)}.`,
      fix: "Take it out of load_balancers, or create it again.",
    };
  },
});
