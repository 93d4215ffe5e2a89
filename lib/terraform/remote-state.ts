import { groupBy } from "@/lib/base/collections";
import { isBase64, secretDigest } from "@/lib/base/digests";
import { type Attributes, dig, isRecord, type Json, recordOf, textOf } from "@/lib/base/values";
import type { Output, RemoteState, RenderedTemplate } from "@/lib/model/terraform/inputs";
import { flatEntries } from "./flatmap";

type Leaf = [path: string, text: string];

function leavesOf(value: Json | undefined, path = ""): Leaf[] {
  if (value === null || value === undefined) return [];
  if (typeof value !== "object") return [[path, String(value)]];
  return Object.entries(value).flatMap(([step, inner]) => leavesOf(inner, path ? `${path}.${step}` : step));
}

/** Flattened first, so that a 0.11 consumer's copy equals its producer's typed value. */
function outputOfLeaves(leaves: Leaf[]): Output {
  const filled = leaves.filter(([, text]) => text !== "");
  return { digest: secretDigest(JSON.stringify(filled.sort())), empty: filled.length === 0 };
}

export const outputsOf = (
  values: Attributes,
  unwrap: (value: Json | undefined) => Json | undefined = (value) => value,
): Record<string, Output> =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, outputOfLeaves(leavesOf(unwrap(value)))]));

function locationOf(
  backend: Json | undefined,
  config: Attributes,
  workspaceName: Json | undefined,
): string | undefined {
  const workspace = textOf(workspaceName) ?? "default";
  const key = textOf(config.key);
  if (String(backend).toLowerCase() === "s3" && key) {
    const prefix = typeof config.workspace_key_prefix === "string" ? config.workspace_key_prefix : "env:";
    return `s3://${[textOf(config.bucket), ...(workspace === "default" ? [] : [prefix, workspace]), key].filter(Boolean).join("/")}`;
  }
  const remoteName = textOf(dig(config, "workspaces", "name") ?? dig(config, "workspaces", 0, "name"));
  const organization = textOf(config.organization);
  return organization && remoteName ? `tfe://${organization}/${remoteName}` : (textOf(config.path) ?? key);
}

const unwrapped = (value: Json | undefined): Attributes =>
  recordOf(isRecord(value) && Array.isArray(value.type) && "value" in value ? value.value : value);

export function typedRemoteState(address: string, attributes: Attributes): RemoteState {
  return {
    address,
    location: locationOf(attributes.backend, unwrapped(attributes.config), attributes.workspace),
    outputs: outputsOf(unwrapped(attributes.outputs)),
    defaults: Object.keys(unwrapped(attributes.defaults)),
  };
}

const NOT_OUTPUTS = new Set([
  "id",
  "backend",
  "config",
  "defaults",
  "environment",
  "workspace",
  "__has_dynamic_attributes",
]);

export function flatRemoteState(address: string, flat: Attributes): RemoteState {
  const entries = flatEntries(flat);
  const under = (prefix: string): Leaf[] =>
    entries.filter(([path]) => path.startsWith(prefix)).map(([path, text]) => [path.slice(prefix.length), text]);
  const isCount = (path: string): boolean => /(^|\.)[#%]$/.test(path);
  const firstStep = ([path]: Leaf): string => path.split(".")[0] ?? "";
  // In 0.6 it is a managed resource, with its copy under `output`.
  const copy = /(^|\.)data\./.test(address)
    ? entries.filter((entry) => !NOT_OUTPUTS.has(firstStep(entry)))
    : under("output.").filter(([path]) => path !== "#" && path !== "%");
  const outputs = [...groupBy(copy, firstStep)].map(([name, leaves]): [string, Output] => [
    name,
    outputOfLeaves(
      leaves.filter(([path]) => !isCount(path)).map(([path, text]) => [path.slice(name.length + 1), text]),
    ),
  ]);
  const config = Object.fromEntries(under("config.").map(([path, text]) => [path.replace(/^\d+\./, ""), text]));
  return {
    address,
    location: locationOf(flat.backend, config, flat.workspace ?? flat.environment),
    outputs: Object.fromEntries(outputs),
    defaults: under("defaults.")
      .filter(([path]) => !isCount(path))
      .map(firstStep),
  };
}

export const TEMPLATE_TYPES = new Set(["template_file", "template_cloudinit_config", "cloudinit_config"]);

export function renderedTemplate(address: string, attributes: Attributes): RenderedTemplate[] {
  const rendered = textOf(attributes.rendered);
  return rendered ? [{ address, bytes: Buffer.byteLength(rendered, isBase64(rendered) ? "base64" : "utf8") }] : [];
}
