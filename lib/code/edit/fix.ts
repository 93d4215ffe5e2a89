// Makes the changes that findings ask for. A finding gets all of its changes, or none.

import { groupBy } from "@/lib/base/collections";
import { InputError, isInputError, messageOf } from "@/lib/base/errors";
import { textOf } from "@/lib/base/values";
import type { Finding } from "@/lib/model/findings/finding";
import { stemOf } from "@/lib/model/findings/finding";
import type { DriftChoice, Remedy } from "@/lib/model/findings/remedy";
import { joinKey, withoutKeys } from "@/lib/model/terraform/addresses";
import type { StateResource } from "@/lib/model/terraform/inputs";
import type { Environment, Evaluated } from "../environments/environment";
import { surroundingsOf } from "../environments/surroundings";
import { pathOfIgnored } from "../evaluate/settings";
import { textIn } from "../evaluate/values";
import type { Code } from "../index";
import { requireWhole, resourceIn } from "../modules";
import { attributeIn } from "../syntax";
import type { Task } from "./rounds";
import { carryOut } from "./rounds";
import { TopLevel } from "./top-level";

export interface FixOutcome {
  finding: Finding;
  /** Why the code was left as it is. */
  refusal?: string;
}

export interface FixRequest {
  code: Code;
  /** The state's own. */
  environment: Environment;
  /** Others that are known to use the same root module. */
  twins?: Environment[];
  resources: StateResource[];
  findings: Finding[];
  /** The findings to end. */
  chosen: Finding[];
  choice: DriftChoice;
}

/** Drift is kept only where its value works, and where the plan does not settle it already. */
function remediesOf(finding: Finding, choice: DriftChoice, sameResource: Finding[]): Remedy[] {
  const chosen = (finding.remedies ?? []).filter((remedy) => (remedy.choice ?? choice) === choice);
  if (chosen.length === 0) throw new InputError(finding.fix ?? "No change to the code ends it.");
  if (finding.verdict !== "drift" || choice === "restore") return chosen;
  const isBroken = sameResource.some(
    ({ verdict, origin, attributeKey }) =>
      verdict === "broken" && origin === "live" && stemOf(attributeKey) === stemOf(finding.attributeKey),
  );
  if (isBroken) throw new InputError("AWS's value is broken, so it is neither kept nor ignored.");
  return chosen;
}

/** Blocks that are written again hold all that AWS has in them, also the drift that nobody asked to keep. */
function refuseUnchosen(remedies: Remedy[], unchosen: Finding[]): void {
  const rewritten = remedies.flatMap((remedy) =>
    remedy.kind === "replace-blocks" ? `${remedy.steps.map(({ name }) => name).join(".")}.` : [],
  );
  const swept = unchosen.filter(
    ({ verdict, attributeKey = "" }) =>
      verdict === "drift" && rewritten.some((path) => `${attributeKey.replace(/\[.*?\]/g, "")}.`.startsWith(path)),
  );
  if (swept.length > 0)
    throw new InputError(
      `Writing these blocks again would also keep other drift in them. To keep that too, add ${swept.map(({ fingerprint }) => fingerprint).join(" ")} to --only.`,
    );
}

const NAMES = ["name", "name_prefix", "node_group_name"];
const GIVE_VALUES = "Give this state's values with --var-file, --var or --workspace.";

function addressInCode({ things, modules }: Evaluated, address: string, stored: StateResource | undefined): string {
  const thing = things.get(address) ?? things.get(joinKey(address)) ?? things.get(`${address}[0]`);
  if (!thing && !resourceIn(modules, address)) throw new InputError(`${withoutKeys(address)} is not in this code.`);
  if (!thing) throw new InputError(`With these values, the code makes no ${address}. ${GIVE_VALUES}`);
  // With another environment's folder or values, the edit would land on that environment's line.
  const other = NAMES.find((name) => {
    const [inCode, inState] = [textIn(thing.settings.attributes.get(name)), textOf(stored?.attributes[name])];
    return inCode && inState && inCode !== inState && !thing.leaves.has(pathOfIgnored([name]));
  });
  if (other)
    throw new InputError(
      attributeIn(thing.settings.block, other)?.value.literal
        ? `The code gives ${address} another name than the state has. Is it that state's root module?`
        : `With these values, the code gives ${address} another name than the state has. ${GIVE_VALUES}`,
    );
  return thing.address;
}

export function fixCode({ code, environment, twins, resources, findings, chosen, choice }: FixRequest): FixOutcome[] {
  const stored = new Map(resources.map((resource) => [resource.address, resource]));
  const surroundings = surroundingsOf(code, environment, [...stored.keys()], twins);
  const original = surroundings.evaluated(environment);
  const byResource = groupBy(findings, ({ resourceKey }) => resourceKey);
  const wanted = new Set(chosen.map(({ fingerprint }) => fingerprint));
  const topLevel = new TopLevel(surroundings);

  const work = chosen.map((finding): FixOutcome & { remedies: Remedy[]; tasks: Task[] } => {
    try {
      const sameResource = byResource.get(finding.resourceKey) ?? [];
      const remedies = remediesOf(finding, choice, sameResource);
      refuseUnchosen(
        remedies,
        sameResource.filter(({ fingerprint }) => !wanted.has(fingerprint)),
      );
      requireWhole(original.modules);
      const tasks = remedies.flatMap((change): Task | [] => {
        if (change.kind === "append") return [];
        const address = change.address ?? finding.resource;
        return { address: addressInCode(original, address, stored.get(address)), change, objections: [] };
      });
      for (const remedy of remedies) if (remedy.kind === "append") topLevel.check(remedy);
      return { finding, remedies, tasks };
    } catch (error) {
      if (!isInputError(error)) throw error;
      return { finding, remedies: [], tasks: [], refusal: messageOf(error) };
    }
  });

  // When a finding is refused after some of its edits were kept, all begins again without it.
  for (let isClean = false; !isClean; ) {
    const open = work.filter(({ refusal }) => !refusal);
    for (const each of open)
      each.tasks = each.tasks.map(({ address, change }) => ({ address, change, objections: [] }));
    const undo = surroundings.mark();
    carryOut(
      surroundings,
      open.flatMap(({ tasks }) => tasks),
    );
    for (const each of open) each.refusal = each.tasks.find(({ refusal }) => refusal)?.refusal;
    isClean = !open.some(({ refusal, tasks }) => refusal && tasks.some(({ hasLeftMarks }) => hasLeftMarks));
    if (!isClean) undo();
  }

  topLevel.add(
    work.flatMap(({ refusal, remedies }) =>
      remedies.filter((remedy) => remedy.kind === "append").filter(() => !refusal),
    ),
  );
  return work.map(({ finding, refusal }) => ({ finding, refusal }));
}
