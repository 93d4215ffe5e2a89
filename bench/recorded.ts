// A large account in the full shape that Terraform and the AWS CLI write: one recorded service, many times over.
import { readFileSync } from "node:fs";
import { type Attributes, blocksOf, type Json } from "@/lib/base/values";
import type { Counts } from "@/lib/model/findings/finding";
import { DRIFT_EVERY } from "./fleets";

export interface Account {
  state: Attributes;
  listings: Record<string, Attributes>;
  counts: Counts;
}

const RECORDING = "tests/fixtures/cases/recorded-clean-template-group.json";
/** The service's name, and the start of its template's id. What holds neither is shared. */
const OWN = /\bweb\b|\blt-\w{6}/g;

function multiplied(entries: Json[], services: number): Json[] {
  return entries.flatMap((entry) => {
    const text = JSON.stringify(entry);
    if (!text.match(OWN)) return [entry];
    return Array.from({ length: services }, (_, at): Json => {
      const number = String(at).padStart(6, "0");
      return JSON.parse(text.replace(OWN, (own) => (own === "web" ? "web" : "lt-") + number));
    });
  });
}

/** A service counts as three: its group, template and profile. Its role comes on top. */
export function recordedAccount(resources: number): Account {
  const files: Record<string, Attributes> = JSON.parse(readFileSync(RECORDING, "utf8")).files;
  const grown = (file: Attributes): Attributes =>
    Object.fromEntries(
      Object.entries(file).map(([key, value]) => [
        key,
        Array.isArray(value) ? multiplied(value, Math.ceil(resources / 3)) : value,
      ]),
    );
  const { "main.tfstate": state = {}, ...aws } = files;
  const listings = Object.fromEntries(
    Object.entries(aws).map(([name, file]) => [name.replace(/^aws\/|\.json$/g, ""), grown(file)]),
  );
  const drifted = blocksOf(listings["describe-auto-scaling-groups"]?.AutoScalingGroups).filter(
    (_, at) => at % DRIFT_EVERY === 0,
  );
  for (const group of drifted) group.MaxSize = 99;
  return { state: grown(state), listings, counts: { drift: drifted.length } };
}
