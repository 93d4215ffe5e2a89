import type { ResourceType } from "@/lib/catalog/resource-type";
import type { ListingKind } from "@/lib/model/aws/lookups";
import type { Finding } from "@/lib/model/findings/finding";
import type { Workspace } from "@/lib/model/terraform/inputs";
import type { Comparison } from "./comparison";
import type { Estate } from "./estate";
import type { Settings } from "./launch/graph";
import type { Launching, LaunchResult } from "./launch/launch-results";
import type { Results, RuleFacts } from "./results";
import type { Table } from "./table";

export interface Rule extends RuleFacts {
  /** The types of resource that `check` is run on. By default, all. */
  appliesTo?: ResourceType[];
  /** What it looks up beside the resource itself. The collector asks for that, and the gate knows what a plan can change. */
  reads?: ListingKind<never>[];
  /** It runs after the other rules, since their results may explain what it finds. */
  readsResults?: boolean;
  check?(comparison: Comparison, table: Table): Results;
  /** Of a rule about launches: what it says of one way of launching. */
  judgeWay?(settings: Settings, launching: Launching): LaunchResult;
  checkState?(estate: Estate, workspace: Workspace, table: Table): Results;
  checkAccount?(estate: Estate): Results;
  /** Of a finding whose check now passes: why that is no repair. */
  whyNotRepaired?(comparison: Comparison, finding: Finding): string | undefined;
}
