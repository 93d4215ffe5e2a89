// The SQS queue of events. Deleting its messages is the only write to AWS that fleetdiff makes.

import { defaultRegion, openSession } from "@/lib/aws/access";
import { describeFailure } from "@/lib/aws/failures";
import { genuineOnly } from "@/lib/aws/genuine-answers";
import { chunks } from "@/lib/base/collections";
import { InputError } from "@/lib/base/errors";
import { REGION_PATTERN } from "@/lib/model/aws/arn";
import { DeleteMessageBatchCommand, ReceiveMessageCommand, SQSClient } from "../sdk/sqs";

/** The most that SQS gives or takes in one call. */
const MESSAGES_IN_A_CALL = 10;

export interface QueueMessage {
  body: string;
  receipt: string;
}

async function asAction<Answer>(action: string, call: Promise<Answer>): Promise<Answer> {
  try {
    return await call;
  } catch (error) {
    throw new InputError(describeFailure(error, action).reason);
  }
}

export class EventQueue {
  private constructor(
    private readonly client: SQSClient,
    private readonly url: string,
  ) {}

  /** With the process's own credentials, in the region that the queue's address names. */
  static async open(url: string): Promise<EventQueue> {
    const named = new URL(url).hostname.split(".").find((label) => REGION_PATTERN.test(label));
    const region = named ?? (await defaultRegion());
    if (!region) throw new InputError("The queue's address names no region, and AWS_REGION is not set.");
    const session = await openSession({}, region);
    // The address is only a parameter, so that signed calls go nowhere but to the SDK's endpoint.
    return new EventQueue(genuineOnly(new SQSClient({ ...session(region), useQueueUrlAsEndpoint: false })), url);
  }

  async receive(waitSeconds: number, abortSignal: AbortSignal): Promise<QueueMessage[]> {
    const command = new ReceiveMessageCommand({
      QueueUrl: this.url,
      MaxNumberOfMessages: MESSAGES_IN_A_CALL,
      WaitTimeSeconds: waitSeconds,
    });
    const { Messages = [] } = await asAction("sqs:ReceiveMessage", this.client.send(command, { abortSignal }));
    return Messages.map(({ Body = "", ReceiptHandle = "" }) => ({ body: Body, receipt: ReceiptHandle }));
  }

  /** A message that stays behind comes again, which does no harm. */
  async remove(messages: QueueMessage[], abortSignal: AbortSignal): Promise<void> {
    const calls = chunks(messages, MESSAGES_IN_A_CALL).map((some) => {
      const Entries = some.map(({ receipt }, at) => ({ Id: String(at), ReceiptHandle: receipt }));
      return this.client.send(new DeleteMessageBatchCommand({ QueueUrl: this.url, Entries }), { abortSignal });
    });
    await asAction("sqs:DeleteMessage", Promise.all(calls));
  }
}
