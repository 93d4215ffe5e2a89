import type { Json } from "@/lib/base/values";
import type { Step } from "../terraform/code";

// A change to the code that ends a finding. The engine says what to change, and `lib/code` finds where.

export const DRIFT_CHOICES = ["keep", "restore", "ignore"] as const;
export type DriftChoice = (typeof DRIFT_CHOICES)[number];

export type Remedy = (
  | {
      kind: "set";
      steps: Step[];
      /** In HCL. Absent to take the setting out. */
      value?: string;
      /** What the code must say now. If it says something else, someone has been here already. */
      was?: Json;
      /** `was` is one member of the list. */
      isMember?: boolean;
      /** The resource attribute that has the value, to refer to in place of a literal or of a wrong reference. */
      source?: { address: string; attribute: string; insteadOfType: string };
    }
  | { kind: "add-block"; steps: Step[]; lines: string[] }
  | { kind: "remove-block" | "drop-empty-blocks"; steps: Step[] }
  | { kind: "replace-blocks"; steps: Step[]; lines: string[] }
  | { kind: "move-root-disk"; device: string }
  | { kind: "rename"; from: string; to: string }
  | { kind: "ignore"; path: string }
  /** Top-level blocks for the root module. */
  | { kind: "append"; file: string; text: string }
) & {
  /** Of another resource than the finding's. */
  address?: string;
  /** Of drift, which can be ended in several ways. */
  choice?: DriftChoice;
};
