// The events that are of use, as EventBridge rules select them.

import { CALLS_ON_DEPENDENCIES, CALLS_ON_RESOURCES } from "@/lib/catalog/trail-calls";

const CALL = "AWS API Call via CloudTrail";

const SERVICES_CALLED = ["autoscaling", "ec2", "ecs", "eks", "elasticloadbalancing", "iam", "kms", "ssm"];

export interface Pattern {
  source: string[];
  "detail-type": string[];
  detail?: { eventName: string[]; errorCode: [{ exists: false }] };
}

const patternOfCalls = (eventName: string[]): Pattern => ({
  source: SERVICES_CALLED.map((service) => `aws.${service}`),
  "detail-type": [CALL],
  detail: { eventName, errorCode: [{ exists: false }] },
});

/** By the name of its rule. One pattern could not hold them all, since AWS allows it 2,048 characters. */
export const PATTERNS: Record<string, Pattern> = {
  resources: patternOfCalls(CALLS_ON_RESOURCES),
  dependencies: patternOfCalls(CALLS_ON_DEPENDENCIES),
  launches: {
    source: ["aws.autoscaling", "aws.ec2fleet", "aws.ec2spotfleet"],
    "detail-type": [
      "EC2 Instance Launch Unsuccessful",
      "EC2 Fleet Error",
      "EC2 Fleet Information",
      "EC2 Spot Fleet Error",
      "EC2 Spot Fleet Information",
    ],
  },
};
