import * as z from "zod/mini";
import { defineListing, maybeText, ONLY_ITEM } from "../listing";

export const metadataDefaults = defineListing({
  kind: "metadataDefaults",
  noun: "instance metadata defaults",
  service: "ec2",
  call: "GetInstanceMetadataDefaults",
  key: "AccountLevel",
  isSingle: true,
  schema: z.object({ HttpTokens: maybeText, HttpTokensEnforced: maybeText }),
  id: () => ONLY_ITEM,
  use: "on-demand",
  saved: { file: "metadata-defaults" },
});
