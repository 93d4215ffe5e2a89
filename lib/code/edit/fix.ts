import { groupBy, unique } from "@/lib/base/collections";
import { InputError, isInputError, messageOf } from "@/lib/base/errors";
import type { Finding } from "@/lib/model/findings/finding";
import { stemOf } from "@/lib/model/findings/finding";
import type { DriftChoice, Remedy } from "@/lib/model/findings/remedy";
import { withoutKeys } from "@/lib/model/terraform/addresses";
import type { Code } from "../index";
import { readModules, resourceIn } from "../modules";
import { parseHcl } from "../parse-hcl";
import type { Block } from "../syntax";
import { attributeIn, sourceOf } from "../syntax";
import { addBlock, dropEmptyBlocks, ignore, moveRootDisk, removeBlock, rename, replaceBlocks } from "./edit-blocks";
import { setValue } from "./set-value";
import type { Editing, Instances } from "./sharing";
import type { TextEdit } from "./text-edits";
import { appendToFile, applyEdits } from "./text-edits";

// Makes the changes that findings ask for, one after the other, each on the code as the last one left it.

export interface FixOutcome {
  finding: Finding;
  /** Why the code was left as it is. */
  refusal?: string;
}

function editsFor(editing: Editing, remedy: Exclude<Remedy, { kind: "append" }>): TextEdit[] {
  switch (remedy.kind) {
    case "set":
      return setValue(editing, remedy);
    case "add-block":
      return addBlock(editing, remedy);
    case "remove-block":
      return removeBlock(editing, remedy);
    case "drop-empty-blocks":
      return dropEmptyBlocks(editing, remedy);
    case "replace-blocks":
      return replaceBlocks(editing, remedy);
    case "move-root-disk":
      return moveRootDisk(editing, remedy);
    case "rename":
      return rename(editing, remedy);
    case "ignore":
      return ignore(editing, remedy);
  }
}

/** An import must not take a name that the code has given to something else. */
function append({ files }: Code, { file, text }: Extract<Remedy, { kind: "append" }>): void {
  const [root] = readModules(files).values();
  const all = [...(root?.blocks ?? []), ...(files.read(file)?.body.blocks ?? [])];
  const [first] = parseHcl({ path: file, text, isJson: false, isDownloaded: false }).blocks;
  const writtenAs = (block: Block | undefined, name: string): string | undefined => {
    const attribute = attributeIn(block, name);
    return attribute && sourceOf(attribute.value);
  };
  const target = writtenAs(first, "to") ?? "";
  const namesake = all.find((block) => block.type === first?.type && writtenAs(block, "to") === target);
  if (namesake && ["id", "from"].every((name) => writtenAs(namesake, name) === writtenAs(first, name))) return;
  if (namesake || (first?.type === "import" && root?.resources.has(target)))
    throw new InputError(`The code already has ${target}. Import it under another name.`);
  appendToFile(files, file, text);
}

/** Drift is kept only where its value works, and where the plan does not settle it already. */
function remediesOf(finding: Finding, choice: DriftChoice, sameResource: Finding[]): Remedy[] {
  const chosen = (finding.remedies ?? []).filter((remedy) => (remedy.choice ?? choice) === choice);
  if (finding.verdict !== "drift" || choice === "restore") return chosen;
  const isBroken = sameResource.some(
    ({ verdict, origin, attributeKey }) =>
      verdict === "broken" && origin === "live" && stemOf(attributeKey) === stemOf(finding.attributeKey),
  );
  if (isBroken) throw new InputError("AWS's value is broken, so it is neither kept nor ignored.");
  return chosen;
}

export function fixCode(
  code: Code,
  addresses: string[],
  findings: Finding[],
  chosen: Finding[],
  choice: DriftChoice,
): FixOutcome[] {
  const instances: Instances = groupBy(addresses, withoutKeys);
  const byResource = groupBy(findings, ({ resourceKey }) => resourceKey);
  const changeOf = (finding: Finding, { address = finding.resource, ...remedy }: Remedy): string =>
    `${withoutKeys(address)} ${JSON.stringify(remedy)}`;
  const wantedBy = groupBy(
    chosen.flatMap((finding) => (finding.remedies ?? []).map((remedy) => ({ finding, remedy }))),
    ({ finding, remedy }) => changeOf(finding, remedy),
  );
  const done = new Set<string>();

  function apply(finding: Finding, remedy: Remedy): void {
    const change = changeOf(finding, remedy);
    if (done.has(change)) return;
    if (remedy.kind === "append") append(code, remedy);
    else {
      const address = remedy.address ?? finding.resource;
      const modules = readModules(code.files);
      const resource = resourceIn(modules, address);
      if (!resource) throw new InputError(`${withoutKeys(address)} is not in this code.`);
      const wanting = unique(wantedBy.get(change)?.map((each) => each.remedy.address ?? each.finding.resource) ?? []);
      const isForAllInstances = (instances.get(withoutKeys(address)) ?? []).every((each) => wanting.includes(each));
      applyEdits(code.files, editsFor({ modules, instances, address, resource, isForAllInstances }, remedy));
    }
    done.add(change);
  }

  return chosen.map((finding): FixOutcome => {
    try {
      const remedies = remediesOf(finding, choice, byResource.get(finding.resourceKey) ?? []);
      for (const remedy of remedies) apply(finding, remedy);
      return { finding, refusal: remedies.length > 0 ? undefined : (finding.fix ?? "No change to the code ends it.") };
    } catch (error) {
      if (!isInputError(error)) throw error;
      return { finding, refusal: messageOf(error) };
    }
  });
}
