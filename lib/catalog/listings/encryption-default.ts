import * as z from "zod/mini";
import { defineListing, ONLY_ITEM } from "../listing";

export const encryptionDefault = defineListing({
  kind: "encryptionDefault",
  noun: "EBS encryption defaults",
  service: "ec2",
  call: "GetEbsEncryptionByDefault",
  key: "EbsEncryptionByDefault",
  isSingle: true,
  schema: z.object({ EbsEncryptionByDefault: z.boolean() }),
  id: () => ONLY_ITEM,
  use: "on-demand",
  saved: { file: "encryption-default" },
});
