// Where a root module keeps its states, from its backend's settings.

import { isAbsolute, posix } from "node:path";
import { relativePath } from "@/lib/base/paths";
import type { Attributes, Json } from "@/lib/base/values";
import { dig, isRecord, recordOf, textOf } from "@/lib/base/values";
import { REGION_PATTERN } from "@/lib/model/aws/arn";
import type { Backend } from "@/lib/model/terraform/backend";
import { blocksInFolder } from "../environments/repository";
import type { Value } from "../evaluate/values";
import type { CodeFiles } from "../files";
import { codeFilesIn } from "../modules";
import type { Body } from "../syntax";
import { attributeIn, blocksIn } from "../syntax";
import { NOT_KNOWN } from "../terragrunt/config";

/** A `backend` or `cloud` block. */
export interface BackendSettings {
  type: string;
  config: Attributes;
}

export function jsonOf(value: Value): Json {
  if (value.kind === "scalar") return value.value;
  if (value.kind === "list") return value.items.map(jsonOf);
  if (value.kind !== "map") return NOT_KNOWN;
  return Object.fromEntries([...value.entries].map(([name, member]) => [name, jsonOf(member)]));
}

export const configOfBody = ({ attributes, blocks }: Body): Attributes =>
  Object.fromEntries([
    ...attributes.map(({ name, value }) => [name, value.literal ? value.literal.value : NOT_KNOWN]),
    ...blocks.map((block) => [block.type, configOfBody(block)]),
  ]);

/** JSON writes a block as an object, or as a list of one. */
const blockIn = (json: Json | undefined): Attributes => recordOf(Array.isArray(json) ? json[0] : json);

export function backendsInBody(body: Body): BackendSettings[] {
  const inHcl = blocksIn(body, "terraform")
    .flatMap(({ blocks }) => blocks.filter(({ type }) => type === "backend" || type === "cloud"))
    .map((block) => ({ type: block.labels[0] ?? "cloud", config: configOfBody(block) }));
  const { backend, cloud } = blockIn(attributeIn(body, "terraform")?.value.literal?.value);
  const inJson = Object.entries({ ...blockIn(backend), ...(cloud ? { cloud } : {}) });
  return [...inHcl, ...inJson.map(([type, config]) => ({ type, config: blockIn(config) }))];
}

/** The last one counts, since override files come last. */
export const backendInCode = (files: CodeFiles, folder: string): BackendSettings | undefined =>
  codeFilesIn(files, folder)
    .flatMap((name) => files.read(posix.join(folder, name))?.body ?? [])
    .flatMap(backendsInBody)
    .at(-1);

export const hasProvider = (files: CodeFiles, folder: string): boolean =>
  blocksInFolder(files, folder).some(({ type }) => type === "provider");

const cannot = (why: string): Backend => ({ kind: "unknown", why });
const HOST = /^[a-z\d]([a-z\d.-]*[a-z\d])?(:\d+)?$/;

function inS3(config: Attributes): Backend {
  const [bucket, key, region] = [textOf(config.bucket), textOf(config.key), textOf(config.region)];
  if (!bucket || !key) return cannot(`Its S3 backend names no ${bucket ? "key" : "bucket"}.`);
  if (!/^[\w.-]+$/.test(bucket)) return cannot("Its S3 backend's bucket is not the name of one.");
  const role = { ...config, ...blockIn(config.assume_role) };
  return {
    kind: "s3",
    bucket,
    key,
    // The SDK finds a bucket's region by itself, and the name goes into that of a host.
    region: region && REGION_PATTERN.test(region) ? region : undefined,
    workspacePrefix: typeof config.workspace_key_prefix === "string" ? config.workspace_key_prefix : "env:",
    lockTable: textOf(config.dynamodb_table),
    access: { profile: textOf(config.profile), roleArn: textOf(role.role_arn), externalId: textOf(role.external_id) },
    hasOwnEndpoint: Boolean(config.endpoint ?? dig(blockIn(config.endpoints), "s3")),
  };
}

function inHcp({ type, config }: BackendSettings): Backend {
  const shell = type === "cloud" ? process.env : undefined;
  const host = (textOf(config.hostname) ?? (shell?.TF_CLOUD_HOSTNAME || "app.terraform.io")).toLowerCase();
  const organization = textOf(config.organization) ?? shell?.TF_CLOUD_ORGANIZATION;
  const { name, prefix, tags, project } = blockIn(config.workspaces);
  if (!HOST.test(host)) return cannot("Its backend's hostname is not the name of a host.");
  if (!organization) return cannot("Its backend names no organization.");
  const pairs = isRecord(tags) ? Object.entries(tags).map(([key, value]) => ({ key, value: String(value) })) : [];
  const all = Array.isArray(tags) ? tags.map((key) => ({ key: String(key) })) : pairs;
  const only = textOf(name) ?? (all.length > 0 ? undefined : shell?.TF_WORKSPACE);
  if (!only && !prefix && all.length === 0) return cannot("Its backend names no workspace.");
  return {
    kind: "hcp",
    host,
    organization,
    search: { name: only, prefix: textOf(prefix), tags: all, project: textOf(project) ?? shell?.TF_CLOUD_PROJECT },
    isCloud: type === "cloud",
  };
}

const NEEDED = /^(bucket|key|workspace_key_prefix|path|workspace_dir|hostname|organization|workspaces)$/;
const isNotKnown = (json: Json | undefined): boolean => JSON.stringify(json ?? null).includes(NOT_KNOWN);

export const pathFrom = (files: CodeFiles, folder: string, path: string): string =>
  isAbsolute(path) ? relativePath(files.root, path) : posix.join(folder, path);

export function backendOf(files: CodeFiles, folder: string, settings: BackendSettings): Backend {
  const open = Object.keys(settings.config).find((name) => NEEDED.test(name) && isNotKnown(settings.config[name]));
  if (open) return cannot(`Its backend's ${open} could not be worked out without running a program.`);
  const known = Object.entries(settings.config).filter(([, value]) => value !== null && !isNotKnown(value));
  const [{ type }, config] = [settings, Object.fromEntries(known)];
  if (type === "s3") return inS3(config);
  if (type === "remote" || type === "cloud") return inHcp({ type, config });
  if (type !== "local") return cannot(`Its backend is ${type}, which fleetdiff does not read.`);
  return {
    kind: "local",
    path: pathFrom(files, folder, textOf(config.path) ?? "terraform.tfstate"),
    workspaceFolder: pathFrom(files, folder, textOf(config.workspace_dir) ?? "terraform.tfstate.d"),
  };
}
