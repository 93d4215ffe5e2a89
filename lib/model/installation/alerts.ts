import type { Author } from "@/lib/model/aws/change-event";
import type { Finding } from "../findings/finding";

export interface Alert {
  event: "baseline" | "findings" | "scans-failing" | "review-due" | "test" | "resolved";
  /** For PagerDuty: what tells this incident from others. */
  incident?: string;
  title: string;
  account?: { id: string; name: string };
  /** Where in the dashboard to look. */
  path: string;
  total: number;
  /** The worst few of `total`. */
  findings: (Pick<Finding, "resource" | "verdict" | "severity" | "rule" | "summary" | "region" | "fingerprint"> & {
    id: string;
    /** If that was known in time. */
    changedBy?: Author;
  })[];
}

export type ChannelSettings =
  | { kind: "slack"; url: string }
  | { kind: "teams"; url: string }
  | { kind: "pagerduty"; url: string; routingKey: string }
  | { kind: "webhook"; url: string; secret: string }
  | ({ kind: "email"; from: string; to: string[] } & ({ url: string } | MailServer));

export const MAIL_SECURITIES = ["starttls", "tls", "none"] as const;

export interface MailServer {
  host: string;
  port?: number;
  /** By default STARTTLS is used if it is offered, and is required before a password is sent. */
  security?: (typeof MAIL_SECURITIES)[number];
  user?: string;
  password?: string;
}

/** A recipient whom the mail server turned down, for now (4xx) or for good (5xx). */
export interface Refusal {
  recipient: string;
  reason: string;
  isTemporary: boolean;
}

export type Attribution =
  | ({ status: "found" } & Author)
  | {
      status: "none" | "failed";
      reason: string /** CloudTrail runs some minutes behind, so it is asked once more. */;
      provisional?: boolean;
    };
