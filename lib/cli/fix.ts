import { existsSync } from "node:fs";
import { join } from "node:path";

import { pick } from "@/lib/base/collections";
import { InputError } from "@/lib/base/errors";
import { listed } from "@/lib/base/words";
import type { Code } from "@/lib/code";
import { conversionText, convertInCode } from "@/lib/code/convert/convert";
import type { FixOutcome } from "@/lib/code/edit/fix";
import { fixCode } from "@/lib/code/edit/fix";
import { surroundingsOf } from "@/lib/code/environments/surroundings";

import type { Inputs } from "@/lib/engine/estate";
import { readWorkspaces } from "@/lib/inputs/workspaces";
import type { Finding } from "@/lib/model/findings/finding";
import type { DriftChoice } from "@/lib/model/findings/remedy";
import { isAlarm } from "@/lib/model/findings/verdicts";
import { withoutKeys } from "@/lib/model/terraform/addresses";
import { check } from "@/lib/pipeline/check";
import { convertiblesAt } from "@/lib/pipeline/convertible";

import type { Judged } from "@/lib/pipeline/read-live";
import { readIgnoreRules } from "./check";
import { deliver } from "./deliver";
import { EXIT, exitStatusOfFix } from "./exit-status";
import { readInput, readInputs } from "./files";
import type { AwsOptions } from "./read-aws";
import { readAws, regionsAskedFor } from "./read-aws";
import { say } from "./say";
import type { ValueOptions } from "./values";
import { environmentFrom } from "./values";
import { addCode } from "./with-code";

interface EditOptions extends AwsOptions {
  code?: string;
  state?: string[];
  write?: boolean;
}

export interface FixOptions extends EditOptions, ValueOptions {
  plan?: string;
  scope: "state" | "account";
  drift: DriftChoice;
  only?: string[];
  ignoreFile?: string;
}
export type ConvertOptions = EditOptions;

interface Read {
  inputs: Inputs;
  code?: Code;
  judged?: Judged;
}

async function readAll(options: EditOptions & Partial<FixOptions>): Promise<Read> {
  if (options.code !== undefined && !existsSync(options.code))
    throw new InputError(`${options.code}: there is no such folder.`);
  const local = join(options.code ?? ".", "terraform.tfstate");
  const states = options.state ?? (existsSync(local) && !options.plan ? [local] : []);
  if (states.length === 0 && !options.plan)
    throw new InputError("Give --state FILE. To get a state: terraform state pull > main.tfstate");
  const regions = regionsAskedFor(options);
  const caller = pick(options, "profile");
  const plan = options.plan ? await readInput(options.plan, caller) : undefined;
  const { workspaces, notes } = await readWorkspaces(readInputs(states, caller), plan);
  const { code, problems } = await addCode(workspaces, options);
  const question = { workspaces, scope: options.scope ?? "state", withRemedies: true };
  const { inventory, skipped, judged } = await readAws(options, regions, question);
  for (const note of [...notes, ...problems, ...skipped]) say(note);
  return { code, judged, inputs: { ...question, inventory, now: new Date() } };
}

/** Real changes in a plan are the user's own work. */
export function findingsToEnd(findings: Finding[], only: string[] | undefined): Finding[] {
  const isMeant = (finding: Finding, name: string): boolean =>
    [finding.fingerprint, finding.resource, withoutKeys(finding.resource)].includes(name);
  const stray = only?.find((name) => !findings.some((finding) => isMeant(finding, name)));
  if (stray !== undefined)
    throw new InputError(`No finding has the address or fingerprint ${stray}. It may be repaired already.`);
  return findings.filter(
    (finding) =>
      isAlarm(finding.verdict) &&
      (finding.verdict !== "pending" || finding.remedies) &&
      (only?.some((name) => isMeant(finding, name)) ?? true),
  );
}

export function outcomeInWords({ finding, refusal }: FixOutcome, state?: string): string {
  const what = [
    finding.resource,
    finding.attributeKey,
    `(${finding.verdict})`,
    state && state !== "." && `in ${state}`,
  ];
  const named = what.filter(Boolean).join(" ");
  return refusal ? `Not changed: ${named}. ${refusal}` : `Settled in the code: ${named}`;
}

export async function runFix(options: FixOptions): Promise<number> {
  if (options.code === undefined) throw new InputError("Give a folder of Terraform code, or --code DIR.");
  if (options.roleName) throw new InputError("With --code, name the account's role with --role-arn.");
  const rules = await readIgnoreRules(options.ignoreFile);
  const { inputs, code, judged } = await readAll(options);
  if (!code) throw new InputError("Give --code DIR.");
  const report = check(inputs, rules, [], judged);
  const { findings } = report;
  const { state } = inputs.workspaces[0] ?? {};
  // Other states have other code.
  const chosen = findingsToEnd(findings, options.only).filter((each) => (each.state ?? state?.name) === state?.name);
  const statePath = options.state?.[0] ?? (options.plan ? undefined : join(options.code, "terraform.tfstate"));
  const environment = environmentFrom(code, options, statePath, inputs.workspaces[0]);
  const resources = state?.resources ?? [];
  const outcomes = fixCode({ code, environment, resources, findings, chosen, choice: options.drift });
  const said = outcomes.map((outcome) => outcomeInWords(outcome));
  deliver(code.files.changed(), { write: options.write, workspaces: inputs.workspaces, outcomes: said });
  if (exitStatusOfFix(report, 0) === EXIT.incomplete)
    say("Not everything could be checked. fleetdiff check says what.");
  return exitStatusOfFix(report, outcomes.filter(({ refusal }) => refusal).length);
}

export async function runConvert(address: string, options: ConvertOptions): Promise<number> {
  if (options.write && !options.code) throw new InputError("--write needs --code DIR.");
  const { inputs, code } = await readAll(options);
  const all = convertiblesAt(inputs, address, code !== undefined);
  if (!code) {
    if (all.length > 1)
      throw new InputError(
        `Name one of ${listed(
          all.map((one) => one.address),
          8,
        )}, or add --code DIR.`,
      );
    process.stdout.write(conversionText(all[0]));
    return EXIT.inSync;
  }
  const byHand = convertInCode(code, all, surroundingsOf(code, environmentFrom(code, {}), []));
  deliver(code.files.changed(), {
    write: options.write,
    workspaces: inputs.workspaces,
    outcomes: byHand,
    isCopying: true,
  });
  say("Running instances stay as they are. Delete the launch configuration once the groups have moved.");
  return byHand.length > 0 ? EXIT.findings : EXIT.inSync;
}
