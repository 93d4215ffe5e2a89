import * as z from "zod/mini";
import { defineListing } from "../listing";

export const kmsKeys = defineListing({
  kind: "kmsKeys",
  noun: "KMS keys",
  service: "kms",
  call: "ListKeys",
  input: { Limit: 1000 },
  token: "Marker",
  key: "Keys",
  schema: z.object({ KeyId: z.string() }),
  id: (key) => key.KeyId,
  use: "on-demand",
  saved: { file: "kms-keys" },
});
