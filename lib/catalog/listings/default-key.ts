import * as z from "zod/mini";
import { defineListing, ONLY_ITEM } from "../listing";

export const defaultKey = defineListing({
  kind: "defaultKey",
  noun: "default EBS keys",
  service: "ec2",
  call: "GetEbsDefaultKmsKeyId",
  key: "KmsKeyId",
  isSingle: true,
  schema: z.object({ KmsKeyId: z.string() }),
  id: () => ONLY_ITEM,
  use: "on-demand",
  saved: { file: "default-key" },
});
