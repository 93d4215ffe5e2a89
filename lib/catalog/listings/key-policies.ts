import * as z from "zod/mini";
import { textsOf } from "@/lib/base/values";
import { lastSegment } from "@/lib/model/aws/arn";
import { statementsIn } from "../iam-policy";
import { anyObject, defineListing, optional } from "../listing";
import { NO_KEY } from "./key-details";

export const keyPolicies = defineListing({
  kind: "keyPolicies",
  noun: "key policies",
  service: "kms",
  call: "GetKeyPolicy",
  input: { PolicyName: "default" },
  probe: { KeyId: NO_KEY },
  key: "Policy",
  isSingle: true,
  schema: z.object({ KeyId: z.string(), Statements: optional(z.array(anyObject)) }),
  // A policy has no other sign of its key than what was asked.
  keep: ({ Policy }, { Asked }) =>
    textsOf(Asked).map((KeyId) => ({ KeyId: lastSegment(KeyId), Statements: statementsIn(Policy) })),
  id: (policy) => policy.KeyId,
  use: "on-demand",
  byId: { parameter: "KeyId" },
  saved: { file: "key-policy", args: "--policy-name default", ids: "cat .key-ids" },
});
