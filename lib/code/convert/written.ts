import type { Attributes, Json } from "@/lib/base/values";
import { blocksOf, isBlank, isDigest, textsOf } from "@/lib/base/values";
import { quoted } from "@/lib/diff/hcl";
import type { Block } from "../syntax";
import { attributeIn, blocksIn, isDynamic, sourceOf } from "../syntax";

// A launch configuration's settings as HCL: the user's own expressions where there is code, else AWS's values.

export interface Written {
  /** Nothing when it is not set. */
  value(name: string): string | undefined;
  blocks(name: string): WrittenBlock[];
}

export interface WrittenBlock extends Written {
  /** Of a dynamic block: the lines that say how it repeats. */
  repeats?: string[];
}

export function writtenInCode(block: Block): Written {
  return {
    value(name) {
      const value = attributeIn(block, name)?.value;
      if (!value || value.literal?.value === null || value.literal?.value === "") return undefined;
      return sourceOf(value);
    },
    blocks: (name) =>
      blocksIn(block, name).map((inner): WrittenBlock => {
        if (!isDynamic(inner)) return writtenInCode(inner);
        const own = writtenInCode(inner);
        // The content goes on naming the iterator that it had.
        const repeats = [`for_each = ${own.value("for_each")}`, `iterator = ${own.value("iterator") ?? name}`];
        return { ...writtenInCode(blocksIn(inner, "content")[0] ?? inner), repeats };
      }),
  };
}

/** `isSensitive` picks the values that must not be written. */
export function writtenInAws(attributes: Attributes, isSensitive: (value: Json) => boolean): Written {
  return {
    value(name) {
      const value = attributes[name];
      if (value === undefined || isBlank(value)) return undefined;
      if (isDigest(value) || isSensitive(value)) return `var.${name}`;
      return Array.isArray(value)
        ? `[${textsOf(value).map(quoted).join(", ")}]`
        : typeof value === "string"
          ? quoted(value)
          : String(value);
    },
    blocks: (name) => blocksOf(attributes[name]).map((inner) => writtenInAws(inner, isSensitive)),
  };
}
