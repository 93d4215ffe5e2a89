import { InputError } from "@/lib/base/errors";
import { LIMITS, refuseOversize } from "@/lib/base/limits";
import { jsonObjectAt } from "@/lib/base/logs";
import { decodeText, parseJson } from "@/lib/base/text";
import { type Attributes, blocksOf, dig, isRecord, type Json, recordOf, textOf } from "@/lib/base/values";
import { cleanLines } from "./text/clean";
import { isPlanText } from "./text/plan-text";

export type Recognised =
  { kind: "state" | "shown-state" | "json-plan"; document: Attributes } | { kind: "text-plan"; lines: string[] };

const PULL = "terraform state pull > main.tfstate";
const SHOW = "terraform show -json FILE > plan.json";

const BINARIES: [magic: string, message: string][] = [
  ["PK\x03\x04", `It is a binary plan (a zip file). In the directory that made it, run ${SHOW} and use that.`],
  [
    "tfplan\x01",
    "It is a binary plan of Terraform 0.11 or older. Run terraform show -no-color FILE > plan.txt and use that.",
  ],
  [
    "tfplan\x02",
    "It is a binary plan of Terraform 0.11 or older. Run terraform show -no-color FILE > plan.txt and use that.",
  ],
  ["tfstate", "It is a binary state, version 0. Rewrite it with Terraform 0.6.16 or older."],
  ["\x1f\x8b", "It is compressed with gzip. Unpack it first."],
];

function refusePointer(document: Attributes): void {
  const backend = document.backend ?? document.state_store;
  const holdsResources =
    blocksOf(document.modules).some((module) => Object.keys(recordOf(module.resources)).length > 0) ||
    blocksOf(document.resources).length > 0;
  if (!isRecord(backend) || holdsResources) return;
  const [bucket, key] = [textOf(dig(backend, "config", "bucket")), textOf(dig(backend, "config", "key"))];
  const place = backend.type === "s3" && bucket && key ? `at s3://${bucket}/${key}` : "in a remote backend";
  throw new InputError(`It is not a state: it only says that the state is ${place}. Run ${PULL} and use that.`);
}

function recogniseJson(document: Json): Recognised {
  const notAState = new InputError(`It is JSON, but neither a Terraform state nor a plan. Run ${PULL}, or ${SHOW}.`);
  if (!isRecord(document)) throw notAState;
  if (document.encryption_version)
    throw new InputError(
      "It is encrypted by OpenTofu. Where the key is configured, run tofu state pull > main.tfstate, or tofu show -json PLANFILE > plan.json.",
    );
  if (document.remote_plan_format)
    throw new InputError(`It only points at a plan kept in HCP Terraform. Run ${SHOW} and use that.`);
  if (typeof document.format_version === "string") {
    if (!/^[01]\.\d+$/.test(document.format_version))
      throw new InputError("Its format_version is newer than the 0.x and 1.x that fleetdiff reads.");
    if (document.planned_values || document.resource_changes || document.configuration)
      return { kind: "json-plan", document };
    if (isRecord(document.values)) return { kind: "shown-state", document };
    if (document.provider_schemas) throw notAState;
    throw new InputError("Terraform found no state where this was made. Check the directory and the workspace.");
  }
  refusePointer(document);
  const { version } = document;
  if (
    version === 4
      ? "resources" in document || "lineage" in document
      : (version === 1 || version === 2 || version === 3) && "modules" in document
  )
    return { kind: "state", document };
  if (typeof version === "number" && version > 4 && "lineage" in document)
    throw new InputError(`It is a state of version ${version}. fleetdiff reads versions 1 to 4.`);
  if (document.Operation && document.Who)
    throw new InputError(`It is a state's lock record, not the state. Run ${PULL}.`);
  throw notAState;
}

const isLogLine = (text: string): boolean => text.startsWith('{"@level"');
const progressLog = (): InputError =>
  new InputError(
    "It is the progress log of plan -json, which has no attribute values. Run terraform plan -out=tfplan && terraform show -json tfplan > plan.json.",
  );

/** JSON that a CI wrapper has put log lines around. */
function wrappedJson(lines: string[]): string | undefined {
  const single = lines.find((line) => /^\{"(format_)?version"/.test(line));
  const start = lines.findIndex(
    (line, at) => line === "{" && /^\s*"(format_)?version"/.test(lines.slice(at + 1, at + 4).find(Boolean) ?? ""),
  );
  return single || start < 0 ? single : jsonObjectAt(lines, start);
}

function recogniseText(text: string): Recognised {
  refuseOversize(text.length, LIMITS.planTextBytes, "Text that is not JSON");
  if (text.slice(0, 4096).includes("\0"))
    throw new InputError("It is not text in UTF-8, or in UTF-16 with a byte order mark. Save it as UTF-8.");
  const lines = cleanLines(text);
  if (lines.some(isLogLine)) throw progressLog();
  const json = wrappedJson(lines);
  if (json) return recogniseJson(parseJson(json));
  if (lines.some((line) => /^# \S+:( \(tainted\))?$/.test(line)) && !lines.some((line) => line.includes("Plan: ")))
    throw new InputError(`It is a state printed for people. Run ${PULL} and use that.`);
  if (isPlanText(lines)) return { kind: "text-plan", lines };
  if (lines.every((line) => line === "" || /^[\w-]+\.[\w-]\S*$/.test(line)))
    throw new InputError(`It lists addresses only, as terraform state list does. Run ${PULL} and use that.`);
  if (lines.some((line) => /^(resource|provider|module) "/.test(line)))
    throw new InputError(`It is Terraform code, which fleetdiff does not need. Run ${PULL} and use that.`);
  throw new InputError(
    `It is neither a Terraform state nor a plan: it has no change, no summary and no "No changes". Run ${PULL}, or ${SHOW}.`,
  );
}

/** Goes by content, never by file name. */
export function recognise(bytes: Uint8Array): Recognised {
  refuseOversize(bytes.length, LIMITS.fileBytes, "The file");
  const head = Buffer.from(bytes.subarray(0, 8)).toString("latin1");
  for (const [magic, message] of BINARIES) if (head.startsWith(magic)) throw new InputError(message);

  const text = decodeText(bytes);
  const start = text.search(/\S/);
  if (start < 0) throw new InputError("The file is empty. The command that should have written it probably failed.");
  const opening = text.slice(start, start + 64);
  if (isLogLine(opening)) throw progressLog();
  // A wrapper's own lines can follow the JSON, too.
  const isJson =
    /^(\{|\[\s*[{\]"])/.test(opening) && !(/\n::\w/.test(text.slice(-4096)) && text.length <= LIMITS.planTextBytes);
  return isJson ? recogniseJson(parseJson(text)) : recogniseText(text);
}
