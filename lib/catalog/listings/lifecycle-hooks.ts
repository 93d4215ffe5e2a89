import * as z from "zod/mini";
import { secretDigest } from "@/lib/base/digests";
import { textOf } from "@/lib/base/values";
import { defineListing, parentIn } from "../listing";

export const lifecycleHooks = defineListing({
  kind: "lifecycleHooks",
  noun: "lifecycle hooks",
  service: "autoScaling",
  call: "DescribeLifecycleHooks",
  probe: { AutoScalingGroupName: "fleetdiff-access-test" },
  key: "LifecycleHooks",
  schema: z.object({ LifecycleHookName: z.string(), AutoScalingGroupName: z.string() }),
  // The metadata is free text for a queue, and can hold a secret.
  keep: ({ GlobalTimeout: _derived, NotificationMetadata: metadata, ...hook }) => ({
    ...hook,
    NotificationMetadata: textOf(metadata) && secretDigest(String(metadata)),
  }),
  id: (hook) => `${hook.AutoScalingGroupName}:${hook.LifecycleHookName}`,
  askedAs: parentIn,
  use: "on-demand",
  holdsResources: true,
  holdsUserData: true,
  byId: { parameter: "AutoScalingGroupName" },
  saved: {
    file: "hooks",
    ids: `sed -n 's/.*"AutoScalingGroupName": "\\([^"]*\\)".*/\\1/p' groups.json`,
  },
});
