import { differencesMadeBy } from "../../drift/differences";
import type { Rule } from "../../rule";

export const capacityMoved: Rule = {
  name: "capacity-moved",
  verdict: "notice",
  severity: "info",
  meaning: "Capacity moved inside its bounds, or a schedule that has run set the bounds.",
  check: differencesMadeBy("scaling"),
};
