// Each evaluation is of a whole account, so one for each of many states would cost the square of their number.

import { deferEvaluation, deferredAccounts } from "@/lib/store/accounts/accounts";
import type { ScopedStore } from "@/lib/store/scope/reach";
import { evaluateNow } from "./evaluate";
import type { Services } from "./services";

/** In each period, an account's first few uploads are evaluated at once, and the rest together. */
const PERIOD_MS = 30_000;
const EVALUATED_AT_ONCE = 3;
const PAUSE_MS = 2000;

const periods = new Map<string, { endsAt: number; uploads: number }>();

function isOneOfMany(account: string, now: number): boolean {
  const current = periods.get(account);
  const period = current && current.endsAt > now ? current : { endsAt: now + PERIOD_MS, uploads: 0 };
  periods.set(account, period);
  return ++period.uploads > EVALUATED_AT_ONCE;
}

export async function evaluateAfterUpload(services: Services, accounts: string[]): Promise<void> {
  const now = Date.now();
  const deferred = accounts.filter((account) => isOneOfMany(account, now));
  for (const account of deferred) await deferEvaluation(services.store, account, new Date(now + PAUSE_MS));
  await evaluateNow(
    services,
    accounts.filter((account) => !deferred.includes(account)),
  );
}

/** Whoever asks after an upload gets its findings, whether or not they were put off. */
export const evaluateDeferred = async (services: Services, store: ScopedStore): Promise<void> =>
  evaluateNow(services, await deferredAccounts(store));
