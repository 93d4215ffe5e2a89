// Finds what AWS says about an object and no field reads, such as a setting that AWS added after the table was written.

import { remembered, unique } from "@/lib/base/collections";
import { type Attributes, blocksOf, isBlock, isEmpty, type Json } from "@/lib/base/values";
import type { Field, Surroundings } from "./field";
import { readerOf } from "./from-aws";

/** Hands out stand-ins for objects, and notes which keys are read through them. */
class Reads {
  private readonly keys = new Map<Attributes, Set<string | symbol>>();
  private readonly originals = new Map<Attributes, Attributes>();

  originalOf(object: Attributes): Attributes {
    return this.originals.get(object) ?? object;
  }

  keysOf(object: Attributes): Set<string | symbol> {
    return remembered(this.keys, this.originalOf(object), () => new Set());
  }

  watched(object: Attributes): Attributes {
    const original = this.originalOf(object);
    const inside = (value: Json): Json =>
      Array.isArray(value) ? value.map(inside) : isBlock(value) ? this.watched(value) : value;
    const standIn = new Proxy(original, {
      get: (_, key) => {
        this.keysOf(original).add(key);
        return inside(Reflect.get(original, key));
      },
    });
    this.originals.set(standIn, original);
    return standIn;
  }
}

/** Tags with this prefix are AWS's own, and the provider drops them. */
const isAwsTag = ({ Key }: Attributes): boolean => typeof Key === "string" && Key.startsWith("aws:");

/** The paths, in AWS's words and without list positions, of the values that are set and that no field reads. */
export function uncoveredIn(fields: readonly Field[], source: Attributes, surroundings: Surroundings): string[] {
  const reads = new Reads();
  // A field can make up the members of its block, so those are searched as well as the source.
  const members: [path: string, member: Attributes][] = [];
  function read(table: readonly Field[], member: Attributes, path: string): void {
    members.push([path, member]);
    const watched = reads.watched(member);
    const { explicit, byKey } = readerOf(table);
    const take = (field: Field, value: Json | undefined): void => {
      if (field.fields) for (const inner of blocksOf([value ?? []].flat())) read(field.fields, inner, `${field.name}.`);
      // A map is taken whole.
      else if (isBlock(value)) Object.values(value);
    };
    for (const { field, read: valueIn } of explicit) take(field, valueIn(watched, surroundings));
    for (const key of Object.keys(watched)) {
      const field = byKey(key);
      if (field) take(field, watched[key]);
    }
  }
  read(fields, source, "");

  const searched = new Set<Attributes>();
  function unread(path: string, member: Attributes): string[] {
    const object = reads.originalOf(member);
    if (searched.has(object) || isAwsTag(object)) return [];
    searched.add(object);
    return Object.entries(object).flatMap(([key, value]) => {
      const inner = blocksOf([value ?? []].flat());
      if (inner.length > 0) return inner.flatMap((each) => unread(`${path}${key}.`, each));
      return reads.keysOf(object).has(key) || isEmpty(value) ? [] : [path + key];
    });
  }
  return unique(members.flatMap(([path, member]) => unread(path, member)));
}
