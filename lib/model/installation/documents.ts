// The JSON that is stored as text. Each document is checked as far as its readers would go wrong without a word.

import * as z from "zod";
import type { ChangeEvent } from "@/lib/model/aws/change-event";
import type { Demanded, Listing } from "../aws/inventory";
import { LISTING_STATUSES } from "../aws/inventory";
import type { Counts, Finding, PlanVerdict } from "../findings/finding";
import type { IgnoreRule } from "../findings/ignore";
import { SEVERITIES, VERDICTS } from "../findings/verdicts";
import type { ResourceView } from "../findings/views";
import type { Plan, State } from "../terraform/inputs";
import type { Alert, Attribution } from "./alerts";
import type { StoredPreview } from "./previews";
import type { EvaluationDetails } from "./records";

const text = z.string();
const objects = z.array(z.looseObject({}));

function reader<Document>(noun: string, schema: z.ZodType): (json: string) => Document {
  return (json) => {
    const document: unknown = JSON.parse(json);
    const [issue] = schema.safeParse(document).error?.issues ?? [];
    if (issue) throw new Error(`A stored ${noun} is damaged at "${issue.path.join(".")}". Restore a backup.`);
    return document as Document;
  };
}

const finding = z.looseObject({
  resource: text,
  rule: text,
  summary: text,
  fingerprint: text,
  resourceKey: text,
  verdict: z.enum(VERDICTS),
  severity: z.enum(SEVERITIES),
  values: z.looseObject({}),
  evidence: z.array(text),
  affects: z.array(text),
});

/** A listing without its bulk. `asked` and `items` name blobs; without `items`, they are resource versions. */
export type ListingHeader = Omit<Listing, "asked" | "items"> & { asked?: string; items?: string };

export const STORED = {
  finding: reader<Finding>("finding", finding),
  counts: reader<Counts>("count", z.partialRecord(z.enum(VERDICTS), z.int())),
  ignoreRule: reader<IgnoreRule>("ignore rule", z.looseObject({ reason: text })),
  details: reader<EvaluationDetails>(
    "evaluation",
    z.looseObject({ checked: z.int(), gaps: objects, notChecked: objects, states: objects, plans: objects }),
  ),
  view: reader<ResourceView>("resource", z.looseObject({ key: text, type: text, name: text, rows: objects })),
  planResult: reader<{ verdict: PlanVerdict; findings: Finding[] }>(
    "plan result",
    z.object({ verdict: z.looseObject({ changes: objects }), findings: z.array(finding) }),
  ),
  preview: reader<StoredPreview>(
    "preview",
    z.looseObject({
      accounts: z.array(z.looseObject({ findings: z.array(finding), notChecked: objects })),
      notChecked: objects,
    }),
  ),
  state: reader<State>(
    "state",
    z.looseObject({
      resources: z.array(z.looseObject({ address: text, type: text, id: text })),
      remoteStates: objects,
      kept: z.array(text),
    }),
  ),
  plan: reader<Plan>(
    "plan",
    z.looseObject({ changes: z.array(z.looseObject({ address: text, type: text, action: text })), errors: objects }),
  ),
  alert: reader<Alert>("alert", z.looseObject({ event: text, title: text, findings: objects })),
  attribution: reader<Attribution>("attribution", z.looseObject({})),
  changeEvent: reader<ChangeEvent>("event", z.looseObject({ names: z.array(text), parameters: z.array(text) })),
  demanded: reader<Demanded[]>(
    "scan",
    z.array(
      z.object({
        kind: text,
        region: text,
        ids: z.array(text),
        lasting: z.array(z.object({ mark: text, item: z.looseObject({}) })).optional(),
      }),
    ),
  ),
  settings: reader<Record<string, number>>("setting", z.record(text, z.number())),
  headers: reader<ListingHeader[]>(
    "snapshot",
    z.array(z.looseObject({ kind: text, region: text, status: z.enum(LISTING_STATUSES) })),
  ),
};
