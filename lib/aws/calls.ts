import pLimit, { type LimitFunction } from "p-limit";
import { pick, remembered, unique } from "@/lib/base/collections";
import type { Attributes } from "@/lib/base/values";
import { blocksOf, textOf } from "@/lib/base/values";
import { continuationOf } from "@/lib/catalog/answers";
import type { ListingDefinition, Pages } from "@/lib/catalog/listing";
import { SERVICES, type ServiceName } from "@/lib/catalog/services";
import { CALLS_AT_ONCE, CallQueue, RATES } from "./call-queue";
import type { ClientConfig } from "./client-config";
import { describeFailure, errorCode, isNotOfferedHere } from "./failures";
import type { HasMiddleware } from "./genuine-answers";
import { genuineOnly } from "./genuine-answers";
import { type Call, withOptional } from "./optional-parameters";
import type { Wait } from "./progress";

const MOST_PAGES = 5_000;
/** A call that only adds checks must not hold up the run. */
const ON_DEMAND = { maxAttempts: 2, patienceMs: 10_000 };

/** Each client would look these up in the environment and the profile, which costs it more than a call. */
const SHARED_SETTINGS = [
  "useFipsEndpoint",
  "useDualstackEndpoint",
  "userAgentAppId",
  "authSchemePreference",
  "defaultsMode",
];

type Client = HasMiddleware & {
  config: Record<string, unknown>;
  send(command: object, options?: { abortSignal?: AbortSignal }): Promise<object>;
};
/** A client's module, whose classes the catalog names. */
type Sdk = Record<string, new (argument: object) => Client>;

/** As in what the CLI prints. It changes the answer in place, which costs a fraction of a copy. */
function withDatesAsText(answer: object): Attributes {
  const parts = answer as Record<string, unknown>;
  for (const name in parts) {
    const part = parts[name];
    if (part instanceof Date) parts[name] = part.toJSON();
    else if (typeof part === "object" && part !== null) withDatesAsText(part);
  }
  return answer as Attributes;
}

/** The calls of one account and region. */
export class RegionApi {
  private readonly clients = new Map<string, Client>();
  private readonly inTurn: LimitFunction = pLimit(CALLS_AT_ONCE);
  private readonly queues = new Map<string, CallQueue>();

  constructor(readonly config: ClientConfig) {}

  /** One client for each service, since the adaptive rate limiter lives in the client. */
  async send(service: ServiceName, call: string, input: object, isOnDemand = false): Promise<object> {
    const { load, client: name } = SERVICES[service];
    const sdk = (await load()) as unknown as Sdk;
    const [ClientClass, Command] = [sdk[name], sdk[`${call}Command`]];
    if (!ClientClass || !Command) throw new Error(`The build lacks the command ${call}.`);
    const maxAttempts = isOnDemand ? Math.min(ON_DEMAND.maxAttempts, this.config.maxAttempts) : this.config.maxAttempts;
    const client = remembered(this.clients, `${service} ${maxAttempts}`, () => {
      const [first] = this.clients.values();
      const shared = first && pick(first.config, ...SHARED_SETTINGS);
      return genuineOnly(new ClientClass({ ...shared, ...this.config, maxAttempts }));
    });
    return client.send(new Command(input), {
      abortSignal: isOnDemand ? AbortSignal.timeout(ON_DEMAND.patienceMs) : undefined,
    });
  }

  pageOf({
    service,
    call,
    input: fixed,
    optionalInput = {},
    token: tokenName = "NextToken",
    use,
  }: ListingDefinition): Call {
    return withOptional(optionalInput, (input, token) =>
      this.send(service, call, { ...fixed, ...input, [tokenName]: token }, use === "on-demand"),
    );
  }

  /** A call that waits for its action's rate takes no place from another action, and its patience has not begun. */
  readPages(listing: ListingDefinition, input: object = {}, mostPages = MOST_PAGES): Promise<Pages> {
    const queue = remembered(this.queues, listing.action, () => new CallQueue(RATES[listing.service]));
    return queue.run(() => this.inTurn(() => this.everyPage(listing, input, mostPages)));
  }

  waits(): Wait[] {
    return Array.from(this.queues, ([action, { waitMs }]) => ({ action, ms: waitMs }));
  }

  /** Only a missing token ends a listing: short and empty pages can carry one. */
  private async everyPage(listing: ListingDefinition, input: object, mostPages: number): Promise<Pages> {
    const { action } = listing;
    const responses: Attributes[] = [];
    const tokens = new Set<string>();
    try {
      for (let token: string | undefined; responses.length < mostPages; tokens.add(token)) {
        const response = withDatesAsText(await this.pageOf(listing)(input, token));
        responses.push(response);
        token = continuationOf(response);
        if (!token) return { responses };
        if (tokens.has(token))
          return { responses, failure: { status: "failed", reason: `${action} repeated a page.` } };
      }
      const reason = `${action} has more than ${mostPages} pages; only the first were read.`;
      return { responses, failure: { status: "truncated", reason } };
    } catch (error) {
      if (listing.isNotEverywhere && isNotOfferedHere(error)) return { responses: [{ [listing.key]: [] }] };
      return { responses, failure: { ...describeFailure(error, action), code: errorCode(error) } };
    }
  }

  async identity(): Promise<{ Account?: string; Arn?: string }> {
    const { STSClient, GetCallerIdentityCommand } = await import("./sdk/sts");
    return genuineOnly(new STSClient(this.config)).send(new GetCallerIdentityCommand({}));
  }

  async enabledRegions(): Promise<string[]> {
    const answer = (await this.send("ec2", "DescribeRegions", {})) as Attributes;
    return unique(blocksOf(answer.Regions).map((region) => textOf(region.RegionName))).sort();
  }
}
