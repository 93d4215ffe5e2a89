// Where the calls of one action wait, in one account and region. Thousands of them must neither be throttled, nor hold
// up other actions, nor use up what Terraform needs of the same limit.

import { setTimeout } from "node:timers/promises";
import pLimit from "p-limit";
import type { Pages } from "@/lib/catalog/listing";
import type { ServiceName } from "@/lib/catalog/services";

export const CALLS_AT_ONCE = 16;

/** A token bucket. */
export interface Rate {
  burst: number;
  perSecond: number;
}

/** Four fifths of EC2's limit for each action that only reads. The SDK slows down when another service throttles. */
export const RATES: Partial<Record<ServiceName, Rate>> = { ec2: { burst: 80, perSecond: 16 } };

/** This many refusals, and nothing else, mean that the permission is missing. Minutes of asking would tell no more. */
const MOST_REFUSALS = 50;
const MOST_TURNS = 3;

export class CallQueue {
  private readonly inTurn = pLimit(CALLS_AT_ONCE);
  /** When the bucket would be full again, if no more calls came. */
  private fullAt = 0;
  private isHeldBack = false;
  private answers = 0;
  private refusals = 0;
  private refusal?: Pages;

  constructor(private readonly rate?: Rate) {}

  /** About how long the rate will still hold its calls back. */
  get waitMs(): number {
    return this.rate && this.isHeldBack ? (this.inTurn.pendingCount * 1000) / this.rate.perSecond : 0;
  }

  run(call: () => Promise<Pages>): Promise<Pages> {
    const { rate } = this;
    return this.inTurn(rate ? () => this.atRate(rate, call) : call);
  }

  private async atRate(rate: Rate, call: () => Promise<Pages>): Promise<Pages> {
    if (this.refusal && this.answers === 0 && this.refusals >= MOST_REFUSALS) return this.refusal;
    for (let turn = 1; ; turn++) {
      await this.takeToken(rate);
      const pages = await call();
      const { failure } = pages;
      if (!failure) this.answers++;
      if (failure?.status === "refused") {
        this.refusals++;
        this.refusal = { responses: [], failure };
      }
      // Throttled at this rate, and not from the start: another program has emptied the bucket.
      const isCrowdedOut = failure?.code === "RequestLimitExceeded" && this.answers > 0;
      if (!isCrowdedOut || turn === MOST_TURNS) return pages;
      this.fullAt = Math.max(this.fullAt, performance.now() + (rate.burst * 1000) / rate.perSecond);
    }
  }

  private async takeToken({ burst, perSecond }: Rate): Promise<void> {
    const [now, intervalMs] = [performance.now(), 1000 / perSecond];
    this.fullAt = Math.max(this.fullAt, now) + intervalMs;
    const waitMs = this.fullAt - now - burst * intervalMs;
    if (waitMs <= 0) return;
    this.isHeldBack = true;
    await setTimeout(waitMs);
  }
}
