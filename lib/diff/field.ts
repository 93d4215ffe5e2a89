import { remembered } from "@/lib/base/collections";
import type { Attributes, Digest, Json } from "@/lib/base/values";
import type { Lookups, Referent } from "@/lib/model/aws/lookups";
import type { Remedy } from "@/lib/model/findings/remedy";
import type { AttributeSchema, Place, StateResource } from "@/lib/model/terraform/inputs";

/** `before` and `after` are the two halves of a planned change. */
export type Side = "state" | "aws" | "before" | "after";
export const SIDES: readonly Side[] = ["state", "aws", "before", "after"];
export type Sides<T> = { [S in Side]?: T };

export type Sibling = Pick<StateResource, "type" | "attributes">;

/** A planned change to one attribute, with all that can show it to be for nothing. */
export interface PlannedSides {
  state?: Attributes;
  aws: Attributes;
  before: Attributes;
  after: Attributes;
  /** As AWS lists it. */
  item: Attributes;
}

/** What a spelling's meaning depends on. */
export interface Surroundings extends Place {
  aws: Lookups;
  /** The clear text of a secret, if AWS shows the same text on this resource. */
  reveal(secret: Digest): string | undefined;
  /** The resources, of any state, that own part of this one. */
  siblings(): Sibling[];
  /** No state that could hold a sibling is lacking. */
  hasAllStates(): boolean;
  /** The live template is a later version than the one in the state. */
  newerVersion?: boolean;
  /** Read only what AWS says of this object, as an import does, and complete nothing from other listings. */
  isVerbatim?: boolean;
}

export interface Member {
  key: string;
  /** The Terraform attribute that holds it, and its position there. */
  source: string;
  index: number;
  /** `UNKNOWN` where this side cannot say whether it has the member. */
  attributes: Attributes;
  /** Why it cannot be matched with the other sides. */
  unplaced?: string;
}

/** One row of a resource type's table. */
export interface Field extends AttributeSchema {
  fields?: readonly Field[];
  /** Where AWS has it. By default, the attribute's name with case and underscores disregarded. */
  api?: string | ((source: Attributes, surroundings: Surroundings) => Json | undefined);
  /** Why it is not compared with AWS. A plan that changes it is still pending. */
  terraformOnly?: string;
  /** Why it is neither compared nor part of a planned change. */
  reading?: string;
  /** Only older providers have it. */
  legacy?: boolean;
  /** The provider fills it in, so turning unknown in a replacement is an effect and no change. */
  computed?: boolean;
  /** Turns unknown whenever something else changes, even in place. */
  derived?: boolean;
  /** Equal to leaving it out. */
  awsDefault?: string | number | boolean;
  /** Zero is a value here, not "unset". */
  zeroCounts?: boolean;
  /** When AWS leaves it out, that says nothing. */
  keptWhenOmitted?: boolean;
  /** Other attributes that hold the same thing. They are compared as part of this one. */
  also?: readonly string[];
  /** Compared as part of the field whose `also` names it. */
  merged?: boolean;
  /** Replaces the stored value for comparison. */
  view?: (owner: Attributes, owners: Sides<Attributes>) => Json | undefined;
  canonical?: (text: string, owner: Attributes, surroundings: Surroundings) => string | undefined;
  /** Shown beside two spellings that are equal. */
  why?: string;
  /** What ends a plan that only respells it, where writing the state's spelling does not. */
  cure?: { fix: string; ignores?: boolean };
  /** A difference between the state and AWS that the provider's way of reading explains. */
  noDriftWhen?: (state: Attributes, live: Attributes, surroundings: Surroundings) => boolean;
  /** Strings whose order matters. */
  ordered?: boolean;
  /** Strings that may come joined by commas. */
  joined?: boolean;
  /** Blocks whose order matters: the attribute that names one, and why it matters. */
  order?: { namedBy: string; why: string };
  /** How a block's members are matched between sides. With neither, and no `order`: by likeness. */
  keyOf?: (member: Attributes) => string;
  members?: (owner: Attributes, side: Side, owners: Sides<Attributes>, surroundings: Surroundings) => Member[];
  /** The fields of merged members, where they differ from the block's own. */
  memberFields?: readonly Field[];
  /** Names a member that is matched by likeness. */
  labelOf?: (member: Attributes) => string;
  /** The block means something even when it is empty. */
  presenceMatters?: boolean;
  refers?: Referent;
  /** Of an attribute that only Terraform has: what the provider fills in, as after an import. */
  providerDefault?: string | boolean;
  /** What to know about a planned value that the provider will not send. */
  whenNotSent?: (planned: Json | undefined) => string | undefined;
  /** Why a planned change gains nothing, where that takes more than comparing values. */
  needlessWhen?: (
    sides: PlannedSides,
    surroundings: Surroundings,
  ) => { why: string; fix: string; remedy: Remedy } | undefined;
  /** Written in generated HCL even when it is zero or the default. */
  isRequired?: boolean;
  holdsDisks?: boolean;
  holdsTags?: boolean;
  /** Left out of generated HCL, always or beside the named attribute, with which it conflicts. */
  notInHcl?: true | string;
  /** What the provider stores for AWS's value, where that is something else. Generated HCL must say the same. */
  inHcl?: (value: Json | undefined, owner: Attributes) => Json | undefined;
  /** Why the provider cannot be given this value of AWS's, or would plan a change with it. */
  whyNotInHcl?: (value: Json | undefined, owner: Attributes) => string | undefined;
  /** Left out, the provider plans a default, also where it has read no value. */
  plansDefault?: boolean;
  /** Strings whose order means nothing to AWS, and which Terraform compares by position all the same. */
  isList?: boolean;
}

type Options = Omit<Field, "name" | "type">;
/** Every row gets every key, in one order: the engine then reads them several times faster. */
const BLANK_ROW: { [Key in keyof Required<Field>]: undefined } = {
  name: undefined,
  type: undefined,
  nesting: undefined,
  fields: undefined,
  identifies: undefined,
  hashed: undefined,
  keepsOnly: undefined,
  api: undefined,
  terraformOnly: undefined,
  reading: undefined,
  legacy: undefined,
  computed: undefined,
  derived: undefined,
  awsDefault: undefined,
  zeroCounts: undefined,
  keptWhenOmitted: undefined,
  also: undefined,
  merged: undefined,
  view: undefined,
  canonical: undefined,
  why: undefined,
  cure: undefined,
  noDriftWhen: undefined,
  ordered: undefined,
  joined: undefined,
  order: undefined,
  keyOf: undefined,
  members: undefined,
  memberFields: undefined,
  labelOf: undefined,
  presenceMatters: undefined,
  refers: undefined,
  providerDefault: undefined,
  whenNotSent: undefined,
  needlessWhen: undefined,
  isRequired: undefined,
  holdsDisks: undefined,
  holdsTags: undefined,
  notInHcl: undefined,
  inHcl: undefined,
  plansDefault: undefined,
  whyNotInHcl: undefined,
  isList: undefined,
};
const of =
  (type: Field["type"]) =>
  (name: string, options: Options = {}): Field =>
    Object.assign({ ...BLANK_ROW }, { name, type }, options);
const nested =
  (nesting: Field["nesting"]) =>
  (name: string, fields: readonly Field[], options: Options = {}): Field =>
    of("block")(name, { nesting, fields, ...options });

export const text = of("string");
export const number = of("number");
export const flag = of("bool");
export const strings = of("strings");
export const map = of("map");
export const maps = of("maps");
export const secret = of("secret");
export const opaque = of("any");
export const block = nested("single");
/** Terraform compares a list by position, so its table must say what counts: the order, or what tells members apart. */
type OfList = Options & { [Key in Pairing]: Required<Pick<Options, Key>> }[Pairing];
type Pairing = "order" | "keyOf" | "labelOf" | "reading";
export const list: (name: string, fields: readonly Field[], options: OfList) => Field = nested("list");
export const set = nested("set");

export const userData = (name: string, options: Options = {}): Field =>
  of("userData")(name, { why: "The state holds a hash or base64 of the same bytes.", ...options });

/** "", "true" or "false", where "" means inherit. */
export const tristate = (name: string, options: Options = {}): Field =>
  of("tristate")(name, {
    // Early providers stored a boolean, so their false also stands for "not set".
    noDriftWhen: (state, live, surroundings) =>
      live[name] === undefined && (state[name] === false || (state[name] === "false" && !surroundings.newerVersion)),
    ...options,
  });

export const isCompared = (field: Field): boolean => !field.terraformOnly && !field.reading && !field.merged;

/** A filter of any table, down to the fields that pass the test or hold one that does. It remembers its answers. */
export function fieldsLeadingTo(test: (field: Field) => boolean): (fields: readonly Field[]) => Field[] {
  const answers = new Map<readonly Field[], Field[]>();
  const filter = (fields: readonly Field[]): Field[] =>
    answers.get(fields) ??
    remembered(answers, fields, () =>
      fields.filter((field) => test(field) || (field.fields && filter(field.fields).length > 0)),
    );
  return filter;
}
