import { sole, unique } from "@/lib/base/collections";
import { type Attributes, blocksOf, dig, isRecord, type Json, recordOf, textOf, textsOf } from "@/lib/base/values";
import { withoutKeys } from "@/lib/model/terraform/addresses";

interface Scope {
  module: Attributes;
  prefix: string;
  call?: { expressions: Attributes; caller: Scope };
  /** Of the root module: its variables' values. */
  inputs?: Attributes;
}

function written(expression: Json | undefined): string[] {
  if (Array.isArray(expression)) return expression.flatMap(written);
  if (!isRecord(expression) || "constant_value" in expression) return [];
  return Array.isArray(expression.references)
    ? textsOf(expression.references)
    : Object.values(expression).flatMap(written);
}

function childOf(scope: Scope, name: string): Scope {
  const call = recordOf(dig(scope.module, "module_calls", name));
  return {
    module: recordOf(call.module),
    prefix: `${scope.prefix}module.${name}.`,
    call: { expressions: recordOf(call.expressions), caller: scope },
  };
}

/** Follows variables up and module outputs down, to the resources behind them. Locals are not in a plan. */
function resolve(expression: Json | undefined, scope: Scope, visited = new Set<string>()): string[] {
  return written(expression).flatMap((reference) => {
    const plain = withoutKeys(reference.replace(/\.outputs\["([\w-]+)"\]/, ".outputs.$1"));
    const [head, name = "", output = ""] = plain.split(".");
    if (head === "each" || head === "count" || visited.has(scope.prefix + plain)) return [];
    visited.add(scope.prefix + plain);
    if (head === "var") return scope.call ? resolve(scope.call.expressions[name], scope.call.caller, visited) : [];
    if (head !== "module") return [scope.prefix + plain];
    const child = childOf(scope, name);
    return resolve(dig(child.module, "outputs", output, "expression"), child, visited);
  });
}

/** A variable that is null, or that nothing gives a value, sets nothing. */
function isSet(expression: Json | undefined, scope: Scope): boolean {
  if (!isRecord(expression)) return false;
  if ("constant_value" in expression) return expression.constant_value !== null;
  const [kind, name = ""] = sole(textsOf(expression.references))?.split(".") ?? [];
  if (kind !== "var") return true;
  const given = scope.call?.expressions[name];
  if (given && scope.call) return isSet(given, scope.call.caller);
  const declared = recordOf(dig(scope.module, "variables", name));
  return (scope.inputs?.[name] ? dig(scope.inputs, name, "value") : (declared.default ?? null)) !== null;
}

/** Nested blocks are lists of their expressions. Dynamic blocks are not in a plan. */
function pathsSetIn(expressions: Attributes, scope: Scope, above = ""): string[] {
  return Object.entries(expressions).flatMap(([name, expression]) => {
    if (!Array.isArray(expression)) return isSet(expression, scope) ? [above + name] : [];
    return [above + name, ...blocksOf(expression).flatMap((block) => pathsSetIn(block, scope, `${above}${name}.`))];
  });
}

export interface Configured {
  paths: string[];
  references: Record<string, string[]>;
  region?: string;
}

/** What the configuration says of each wanted resource, by its address without keys. */
export function readConfiguration(
  configuration: Attributes,
  inputs: Attributes,
  isWanted: (type: string) => boolean,
): Map<string, Configured> {
  const found = new Map<string, Configured>();
  const visit = (scope: Scope): void => {
    for (const resource of blocksOf(scope.module.resources)) {
      if (resource.mode === "data" || !isWanted(String(resource.type))) continue;
      const references = Object.entries(recordOf(resource.expressions))
        .map(([attribute, expression]): [string, string[]] => [attribute, unique(resolve(expression, scope))])
        .filter(([, list]) => list.length > 0);
      const region = textOf(
        dig(
          configuration,
          "provider_config",
          String(resource.provider_config_key),
          "expressions",
          "region",
          "constant_value",
        ),
      );
      found.set(`${scope.prefix}${resource.type}.${resource.name}`, {
        references: Object.fromEntries(references),
        paths: unique(pathsSetIn(recordOf(resource.expressions), scope)),
        region,
      });
    }
    for (const name of Object.keys(recordOf(scope.module.module_calls))) visit(childOf(scope, name));
  };
  visit({ module: recordOf(configuration.root_module), prefix: "", inputs });
  return found;
}

export function ignoredTagsOf(configuration: Attributes): { keys: string[]; prefixes: string[] } {
  const blocks = Object.values(recordOf(configuration.provider_config)).flatMap((provider) =>
    blocksOf(dig(provider, "expressions", "ignore_tags")),
  );
  const constants = (name: string): string[] => blocks.flatMap((block) => textsOf(dig(block, name, "constant_value")));
  return { keys: constants("keys"), prefixes: constants("key_prefixes") };
}
