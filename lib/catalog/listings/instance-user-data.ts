import * as z from "zod/mini";
import { textOf, textsOf } from "@/lib/base/values";
import { defineListing, digestUserData } from "../listing";
import { instances } from "./instances";
import { SINGLE_INSTANCE_IDS } from "./single-instances";

export const instanceUserData = defineListing({
  kind: "instanceUserData",
  noun: "instances' user data",
  service: "ec2",
  call: "DescribeInstanceAttribute",
  input: { Attribute: "userData" },
  probe: { InstanceId: "i-1a2b3c4d", DryRun: true },
  key: "UserData",
  isSingle: true,
  schema: z.object({ InstanceId: z.string() }),
  keep: ({ Value = "" }, { InstanceId, Asked }) =>
    digestUserData({ InstanceId: InstanceId ?? textsOf(Asked)[0], UserData: Value }),
  id: (item) => item.InstanceId,
  use: "on-demand",
  holdsUserData: true,
  byId: { parameter: "InstanceId" },
  // User data changes only while an instance is stopped, and each start gives it a new launch time.
  lastsBy: {
    listing: instances,
    markOf: ({ State, LaunchTime }) => (State === "running" ? textOf(LaunchTime) : undefined),
  },
  saved: { file: "user-data", args: "--attribute userData", ids: SINGLE_INSTANCE_IDS },
});
