import * as z from "zod/mini";
import { defineListing, maybeText } from "../listing";

export const NO_KEY = "00000000-0000-0000-0000-000000000000";
/** In place of a state, after a plan that shuts this account out of another's key. */
export const NOT_SHARED = "NotShared";
const KEY_FILES = "fleets.json versions-*.json snapshots-*.json default-key.json";

export const keyDetails = defineListing({
  kind: "keyDetails",
  noun: "KMS keys' states",
  service: "kms",
  call: "DescribeKey",
  probe: { KeyId: NO_KEY },
  key: "KeyMetadata",
  isSingle: true,
  schema: z.object({ KeyId: z.string(), KeyState: maybeText, KeyManager: maybeText, KeySpec: maybeText }),
  id: (key) => key.KeyId,
  use: "on-demand",
  byId: { parameter: "KeyId" },
  saved: {
    file: "key-state",
    // An alias stands for the key that it points at now.
    ids: `{ named '"KmsKeyId": "[^"]*"' ${KEY_FILES} | sed 's/^KmsKeyId: //'; echo "$extra" | tr ' ' '\\n' | grep -E 'alias/|key/'; } |
  while read -r key; do
    case $key in
      *alias/aws/*) ;;
      *alias/*) aws kms describe-key --key-id "$key" --query KeyMetadata.KeyId --output text ;;
      *) echo "\${key##*/}" ;;
    esac
  done | sort -u | tee .key-ids`,
  },
});
