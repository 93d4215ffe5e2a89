import * as z from "zod/mini";
import { pick } from "@/lib/base/collections";
import { defineListing, maybeText, withTimes } from "../listing";

export const keyPairs = defineListing({
  kind: "keyPairs",
  noun: "key pairs",
  service: "ec2",
  call: "DescribeKeyPairs",
  key: "KeyPairs",
  schema: z.object({ KeyName: z.string(), KeyPairId: maybeText }),
  keep: (pair) => withTimes(pick(pair, "KeyName", "KeyPairId", "CreateTime"), "CreateTime"),
  id: (pair) => pair.KeyName,
  use: "needed",
  saved: { file: "keys" },
});
