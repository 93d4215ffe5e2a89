// Events as EventBridge delivers them, and a queue on the stand-in for AWS.

import { hash } from "node:crypto";
import { ACCOUNT, REGION } from "./fleets";

export const OPERATOR = "arn:aws:sts::111122223333:assumed-role/operators/on-call";

export function callEvent(
  account,
  service,
  eventName,
  requestParameters,
  { time = new Date(), region = REGION, ...detail } = {},
) {
  const eventTime = time.toISOString().replace(/\.\d+/, "");
  return {
    version: "0",
    "detail-type": "AWS API Call via CloudTrail",
    source: `aws.${service}`,
    account,
    time: eventTime,
    region: service === "iam" ? "us-east-1" : region,
    resources: [],
    detail: {
      eventTime,
      eventName,
      userIdentity: { arn: OPERATOR },
      userAgent: "aws-cli/2",
      requestParameters,
      ...detail,
    },
  };
}

export const profileDeleted = (account, instanceProfileName, more = undefined) =>
  callEvent(account, "iam", "DeleteInstanceProfile", { instanceProfileName }, more);

/** Messages stay in it until they are deleted. None is given out twice. */
export function queueOn(aws) {
  const [waiting, held] = [[], new Set()];
  let sent = 0;
  aws.answers.ReceiveMessage = ({ input }) => ({
    Messages: waiting.splice(0, input.MaxNumberOfMessages),
  });
  aws.answers.DeleteMessageBatch = ({ input }) => {
    for (const { ReceiptHandle } of input.Entries) held.delete(ReceiptHandle);
    return { Successful: input.Entries.map(({ Id }) => ({ Id })), Failed: [] };
  };
  return {
    url: `https://sqs.${REGION}.amazonaws.com/${ACCOUNT}/fleetdiff-events`,
    size: () => held.size,
    send(event) {
      const [Body, ReceiptHandle] = [typeof event === "string" ? event : JSON.stringify(event), String(sent++)];
      held.add(ReceiptHandle);
      waiting.push({ Body, ReceiptHandle, MessageId: ReceiptHandle, MD5OfBody: hash("md5", Body) });
    },
  };
}
