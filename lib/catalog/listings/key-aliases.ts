import * as z from "zod/mini";
import { defineListing, maybeText } from "../listing";

/** How a plan's change to another account's alias is listed, apart from this account's alias of the same name. */
export const foreignAliasName = (owner: string | undefined, name: string): string => `${owner}:${name}`;

export const keyAliases = defineListing({
  kind: "keyAliases",
  noun: "KMS aliases",
  service: "kms",
  call: "ListAliases",
  input: { Limit: 100 },
  token: "Marker",
  key: "Aliases",
  schema: z.object({ AliasName: z.string(), TargetKeyId: maybeText }),
  id: (alias) => alias.AliasName,
  use: "on-demand",
  saved: { file: "key-aliases" },
});
