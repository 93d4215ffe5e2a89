import type { Finding } from "./finding";

export interface Alert {
  event: "baseline" | "findings" | "scans-failing" | "review-due" | "test";
  title: string;
  account?: { id: string; name: string };
  /** Where in the dashboard to look. */
  path: string;
  total: number;
  /** The worst few of `total`. */
  findings: (Pick<Finding, "resource" | "verdict" | "severity" | "rule" | "summary" | "region" | "fingerprint"> & {
    id: string;
  })[];
}

export type ChannelSettings =
  | { kind: "slack"; url: string }
  | { kind: "webhook"; url: string; secret: string }
  | { kind: "email"; url: string; from: string; to: string[] };

export type Attribution =
  | { status: "found"; who: string; at: string; call: string; via?: string }
  | {
      status: "none" | "failed";
      reason: string /** CloudTrail runs some minutes behind, so it is asked once more. */;
      provisional?: boolean;
    };
