import * as z from "zod/mini";
import { isEmpty, textOf } from "@/lib/base/values";
import { lastSegment } from "@/lib/model/aws/arn";
import { defineListing, maybeText, maybeTexts } from "../listing";
import { NO_KEY } from "./key-details";

const schema = z.object({
  KeyId: z.string(),
  GranteePrincipal: maybeText,
  Operations: maybeTexts,
  IsConstrained: z.boolean(),
});
export type Grant = z.infer<typeof schema>;

export const keyGrants = defineListing({
  kind: "keyGrants",
  noun: "key grants",
  service: "kms",
  call: "ListGrants",
  input: { Limit: 100 },
  token: "Marker",
  probe: { KeyId: NO_KEY },
  key: "Grants",
  schema,
  // A busy key has a grant for each attached volume. Those go to sessions, never to a role.
  keep: ({ KeyId, GranteePrincipal, Operations, Constraints }) =>
    /:role\//.test(String(GranteePrincipal))
      ? {
          KeyId: textOf(KeyId) && lastSegment(String(KeyId)),
          GranteePrincipal,
          Operations,
          IsConstrained: !isEmpty(Constraints),
        }
      : [],
  id: (grant) => [grant.KeyId, grant.GranteePrincipal, grant.IsConstrained, ...(grant.Operations ?? [])].join(" "),
  use: "on-demand",
  byId: { parameter: "KeyId" },
  saved: { file: "key-grants", ids: "cat .key-ids" },
});
