import { remembered, sole } from "@/lib/base/collections";
import { InputError } from "@/lib/base/errors";
import { LIMITS, refuseMany } from "@/lib/base/limits";
import { type Attributes, type Json, textOf } from "@/lib/base/values";
import { keptBy, listingOfType } from "@/lib/catalog/schemas";
import { isJudged, typeNamed } from "@/lib/catalog/types";
import type { RemoteState, RenderedTemplate, Schemas, State, StateResource } from "@/lib/model/terraform/inputs";
import { expandFlatmap } from "./flatmap";
import { placeOf } from "./place";
import { flatRemoteState, renderedTemplate, TEMPLATE_TYPES, typedRemoteState } from "./remote-state";
import { withoutSecrets } from "./secrets";

/** One resource instance, as any state format holds it. */
export interface RawInstance {
  address: string;
  type: string;
  managed: boolean;
  provider: string;
  attributes: Attributes;
  flat: boolean;
  id?: string;
  sensitive?: Json;
  deposed?: string;
  tainted?: boolean;
}

export type StateHeader = Pick<State, "name" | "format" | "terraformVersion" | "serial" | "lineage" | "outputs">;

export function instanceAddress(module: Json | undefined, resource: Attributes, key: Json | undefined): string {
  if (!textOf(resource.type) || !textOf(resource.name))
    throw new InputError("It is damaged: a resource has no type or no name.");
  const prefix = `${module ? `${module}.` : ""}${resource.mode === "data" ? "data." : ""}`;
  return `${prefix}${resource.type}.${resource.name}${key === undefined || key === null ? "" : `[${JSON.stringify(key)}]`}`;
}

/** Keeps what the rules need of the instances that it is given, and nothing else. */
export function buildState(header: StateHeader, instances: Iterable<RawInstance>, schemas: Schemas): State {
  const resources: [StateResource, provider: string][] = [];
  const remoteStates: RemoteState[] = [];
  const rendered: RenderedTemplate[] = [];
  const seen = new Map<string, { accounts: Set<string | undefined>; regions: Set<string | undefined> }>();
  let resourceCount = 0;

  for (const raw of instances) {
    const { address, type } = raw;
    if (raw.managed) resourceCount++;
    if (type === "terraform_remote_state")
      remoteStates.push((raw.flat ? flatRemoteState : typedRemoteState)(address, raw.attributes));
    if (TEMPLATE_TYPES.has(type)) rendered.push(...renderedTemplate(address, raw.attributes));
    if (!raw.managed || !type.startsWith("aws_")) continue;

    const schema = schemas.get(type);
    const attributes = schema && raw.flat ? expandFlatmap(raw.attributes, schema.fields) : raw.attributes;
    // Other types lend their place only through an ARN: their `region` can mean a peer's.
    const place = placeOf(schema ? attributes : { arn: attributes.arn });
    const places = remembered(seen, raw.provider, () => ({
      accounts: new Set<string | undefined>(),
      regions: new Set<string | undefined>(),
    }));
    places.accounts.add(place.account);
    places.regions.add(place.region);
    if (!schema) continue;

    const id = typeNamed(type)?.idIn?.(attributes) ?? raw.id ?? textOf(attributes.id);
    if (!id && isJudged(type)) throw new InputError(`It is damaged: ${address} has no id.`);
    const kept = withoutSecrets(attributes, schema, raw.sensitive);
    resources.push([
      {
        address,
        type,
        id: id ?? "",
        attributes: kept,
        deposed: raw.deposed,
        tainted: raw.tainted || undefined,
        ...place,
      },
      raw.provider,
    ]);
    refuseMany(resources.length, LIMITS.resources, "fleet resources");
  }

  const byProvider = new Map(
    [...seen].map(([provider, { accounts, regions }]) => [
      provider,
      { account: sole(accounts), region: sole(regions) },
    ]),
  );
  for (const [resource, provider] of resources) {
    resource.account ??= byProvider.get(provider)?.account;
    if (!listingOfType(resource.type)?.isGlobal) resource.region ??= byProvider.get(provider)?.region;
  }
  return {
    ...header,
    resourceCount,
    resources: resources.map(([resource]) => resource),
    remoteStates,
    rendered,
    kept: keptBy(schemas),
  };
}
