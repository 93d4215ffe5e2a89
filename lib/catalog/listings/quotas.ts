import * as z from "zod/mini";
import { defineListing, maybeText } from "../listing";

/** By the letters before a type's first digit. Other families have quotas that cannot be told from the name. */
const QUOTAS: [families: RegExp, codes: { "on-demand": string; spot: string }][] = [
  [/^(a|c|d|h|i|im|is|m|r|t|z)\d/, { "on-demand": "L-1216C47A", spot: "L-34B43A08" }],
  [/^(g|gr|vt)\d/, { "on-demand": "L-DB2E81BA", spot: "L-3819A6DF" }],
  [/^p\d/, { "on-demand": "L-417A185B", spot: "L-7212CCBC" }],
  [/^x\d/, { "on-demand": "L-7295265B", spot: "L-E3A00192" }],
];

export function quotaCodeOf(instanceType: string, market: "on-demand" | "spot"): string | undefined {
  // P5 spot instances may have a quota of their own.
  if (market === "spot" && /^p[5-9]/.test(instanceType)) return undefined;
  return QUOTAS.find(([families]) => families.test(instanceType))?.[1][market];
}

export const quotas = defineListing({
  kind: "quotas",
  noun: "vCPU quotas",
  service: "quotas",
  call: "GetServiceQuota",
  input: { ServiceCode: "ec2" },
  probe: { QuotaCode: "L-1216C47A" },
  key: "Quota",
  isSingle: true,
  schema: z.object({ QuotaCode: z.string(), QuotaName: maybeText, Value: z.number() }),
  id: (quota) => quota.QuotaCode,
  use: "on-demand",
  byId: { parameter: "QuotaCode" },
  saved: {
    file: "quota",
    args: "--service-code ec2",
    ids: `printf '%s\\n' ${QUOTAS.flatMap(([, codes]) => Object.values(codes)).join(" ")}`,
  },
});
