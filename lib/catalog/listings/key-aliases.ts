import { z } from "zod";
import { defineListing, maybeText } from "../listing";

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
