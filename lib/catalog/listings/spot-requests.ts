import * as z from "zod/mini";
import { pick } from "@/lib/base/collections";
import { recordOf } from "@/lib/base/values";
import { anyObject, defineListing, FOR_HOUSEKEEPING, filter } from "../listing";

const WAITING = ["open", "disabled"];

/** Those that wait to launch an instance. One that is active has an instance, which speaks for it. */
export const spotRequests = defineListing({
  ...FOR_HOUSEKEEPING,
  kind: "spotRequests",
  noun: "spot instance requests",
  service: "ec2",
  isNotEverywhere: true,
  call: "DescribeSpotInstanceRequests",
  input: { MaxResults: 1000, Filters: [filter("state", ...WAITING)] },
  key: "SpotInstanceRequests",
  schema: z.object({ SpotInstanceRequestId: z.string(), LaunchSpecification: anyObject }),
  keep: ({ SpotInstanceRequestId, State, LaunchSpecification }) =>
    State && !WAITING.includes(String(State))
      ? []
      : {
          SpotInstanceRequestId,
          LaunchSpecification: pick(
            recordOf(LaunchSpecification),
            "ImageId",
            "KeyName",
            "IamInstanceProfile",
            "BlockDeviceMappings",
          ),
        },
  id: (request) => request.SpotInstanceRequestId,
  saved: { file: "spot-requests" },
});
