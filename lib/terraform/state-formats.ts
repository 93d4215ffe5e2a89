import { InputError } from "@/lib/base/errors";
import { type Attributes, dig, isRecord, type Json, listOf, recordOf, textOf, textsOf } from "@/lib/base/values";
import type { Schemas, State } from "@/lib/model/terraform/inputs";
import { outputsOf } from "./remote-state";
import { mirrorOfPaths } from "./secrets";
import { buildState, instanceAddress, type RawInstance } from "./state-builder";

/** A list that may be absent. Anything else in its place is damage, which must not read as "manages nothing". */
export function records(value: Json | undefined, what: string): Attributes[] {
  if (value === undefined || value === null) return [];
  if (Array.isArray(value) && value.every(isRecord)) return value as Attributes[];
  throw new InputError(`It is damaged: "${what}" is not a list of objects.`);
}

function attributesOf(value: Json | undefined, address: string): Attributes {
  if (!isRecord(value)) throw new InputError(`It is damaged: ${address} has no attributes.`);
  return value;
}

function* version4Instances(document: Attributes): Generator<RawInstance> {
  for (const resource of records(document.resources, "resources")) {
    for (const instance of records(resource.instances, "instances")) {
      const address = instanceAddress(resource.module, resource, instance.index_key);
      yield {
        address,
        type: String(resource.type),
        managed: resource.mode !== "data",
        provider: String(instance.provider ?? resource.provider ?? ""),
        attributes: attributesOf(instance.attributes ?? instance.attributes_flat, address),
        flat: !instance.attributes,
        sensitive: mirrorOfPaths(instance.sensitive_attributes),
        deposed: textOf(instance.deposed),
        tainted: instance.status === "tainted",
      };
    }
  }
}

function* legacyInstances(document: Attributes): Generator<RawInstance> {
  for (const module of records(document.modules, "modules")) {
    const prefix = textsOf(module.path)
      .slice(1)
      .map((name) => `module.${name}.`)
      .join("");
    for (const [key, entry] of Object.entries(recordOf(module.resources))) {
      const resource = attributesOf(entry, key);
      const address = prefix + key.replace(/^((?:data\.)?[^.]+\.[^.]+)\.(\d+)$/, "$1[$2]");
      const objects: [Json | undefined, Partial<RawInstance>][] = [
        [resource.primary, { tainted: dig(resource.primary, "tainted") === true }],
        ...listOf(resource.tainted).map((object): [Json, Partial<RawInstance>] => [
          object,
          resource.primary ? { deposed: "tainted" } : { tainted: true },
        ]),
        ...listOf(resource.deposed).map((object, at): [Json, Partial<RawInstance>] => [
          object,
          { deposed: String(at) },
        ]),
      ];
      for (const [object, status] of objects) {
        if (!isRecord(object) || !textOf(object.id)) continue;
        yield {
          address,
          type: textOf(resource.type) ?? key.replace(/^data\./, "").split(".")[0] ?? "",
          managed: !key.startsWith("data."),
          provider: textOf(resource.provider) ?? "",
          attributes: recordOf(object.attributes),
          flat: true,
          id: textOf(object.id),
          ...status,
        };
      }
    }
  }
}

export function* shownInstances(module: Attributes): Generator<RawInstance> {
  for (const resource of records(module.resources, "resources")) {
    yield {
      // In 0.12 the resource's own address lacks the module and the index.
      address: instanceAddress(module.address, resource, resource.index),
      type: String(resource.type),
      managed: resource.mode !== "data",
      provider: String(resource.provider_name ?? ""),
      attributes: recordOf(resource.values),
      flat: false,
      sensitive: resource.sensitive_values,
      deposed: textOf(resource.deposed_key),
      tainted: resource.tainted === true,
    };
  }
  for (const child of records(module.child_modules, "child_modules")) yield* shownInstances(child);
}

const outputValue = (output: Json | undefined): Json | undefined => (isRecord(output) ? output.value : output);

export function readStateFile(name: string, document: Attributes, schemas: Schemas): State {
  const legacy = document.version !== 4;
  const root = legacy
    ? records(document.modules, "modules").find((module) => listOf(module.path).length <= 1)
    : document;
  const header = {
    name,
    format: `state v${document.version}`,
    terraformVersion: textOf(document.terraform_version),
    serial: Number.isSafeInteger(document.serial) ? Number(document.serial) : undefined,
    lineage: textOf(document.lineage),
    outputs: outputsOf(recordOf(root?.outputs), outputValue),
  };
  return buildState(header, legacy ? legacyInstances(document) : version4Instances(document), schemas);
}

export function readShownState(
  name: string,
  document: Attributes,
  schemas: Schemas,
  instances = shownInstances(recordOf(dig(document, "values", "root_module"))),
): State {
  const outputs = outputsOf(recordOf(dig(document, "values", "outputs")), outputValue);
  return buildState(
    { name, format: "show -json", terraformVersion: textOf(document.terraform_version), outputs },
    instances,
    schemas,
  );
}
