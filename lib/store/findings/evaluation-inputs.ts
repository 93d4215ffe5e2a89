import { ALARM_VERDICTS } from "@/lib/model/findings/verdicts";
import { STORED } from "@/lib/model/installation/documents";
import type {
  AccountInputs,
  EvaluationDetails,
  EvaluationRequest,
  KnownEpisode,
  StoredSource,
} from "@/lib/model/installation/records";
import { RETURN_DAYS } from "@/lib/model/installation/records";
import type { Tx } from "../database/database";
import type { Account, Source } from "../generated/client";
import { ignoreRulesAt } from "../reviews/ignore-rules";
import { loadSnapshot } from "../snapshots/snapshots";
import { DAY_MS, type Store } from "../store";

async function storedSource(
  db: Tx,
  source: Source,
  accountId: string,
  snapshotAt: Date | undefined,
): Promise<StoredSource> {
  const { id, name, version } = source;
  const about = {
    id,
    name,
    version,
    location: source.location ?? undefined,
    team: source.team ?? undefined,
    assignedAccount: source.assignedAccount ?? undefined,
  };
  if (!source.accounts.includes(accountId)) return { ...about, error: source.error ?? "it has no account yet." };
  const current = await db.stateVersion.findUniqueOrThrow({
    where: { sourceId_number: { sourceId: id, number: version } },
  });
  const plan = await db.plan.findFirst({
    where: { sourceId: id, stateVersion: version, withdrawnAt: null },
    select: { id: true, data: true, isUnproven: true },
  });
  const isNewer = snapshotAt && current.createdAt > snapshotAt;
  const then =
    isNewer &&
    (await db.stateVersion.findFirst({
      where: { sourceId: id, createdAt: { lte: snapshotAt } },
      orderBy: { number: "desc" },
    }));
  return {
    ...about,
    lockedAt: source.lockedAt ?? undefined,
    error: source.error ?? undefined,
    isGone: source.goneAt !== null,
    data: current.data,
    plan: plan ?? undefined,
    atSnapshot: isNewer ? { data: then ? then.data : undefined } : undefined,
  };
}

/** `snapshotAt` is given for a live snapshot, which a later state cannot be judged against. */
export async function accountInputs(
  { db, digestKey }: Store,
  account: Account,
  snapshotAt?: Date,
  now = new Date(),
): Promise<AccountInputs> {
  // What an unread or unplaced state claims is not known, so nothing can be called unmanaged beside it.
  const anywhere =
    account.allStatesPresent && account.mode !== "sample" ? [{ version: 0 }, { needsAccount: true }] : [];
  const own = await db.source.findMany({
    where: { removedAt: null, OR: [{ accounts: { has: account.id } }, ...anywhere] },
    orderBy: { name: "asc" },
  });
  const others = own.some(({ readsRemote }) => readsRemote)
    ? await db.source.findMany({
        where: { removedAt: null, id: { notIn: own.map(({ id }) => id) } },
        select: { name: true, location: true, outputs: true, version: true },
      })
    : [];
  const sources: StoredSource[] = [];
  for (const source of own) sources.push(await storedSource(db, source, account.id, snapshotAt));
  return {
    account: account.id,
    scope: account.allStatesPresent ? "account" : "state",
    types: account.types.length > 0 ? account.types : undefined,
    sources,
    producers: others.map(({ name, outputs, location, version }) => ({
      name,
      outputs,
      location: location ?? undefined,
      isUnread: version === 0,
    })),
    now,
    digestKey,
  };
}

export async function detailsAt(db: Tx, accountId: string, seq: number): Promise<EvaluationDetails | undefined> {
  const [row] = await db.$queryRaw<{ data: string }[]>`
    SELECT b.data FROM "Evaluation" e JOIN "Blob" b ON b."accountId" = e."accountId" AND b.digest = e.details WHERE e."accountId" = ${accountId} AND e.seq = ${seq}`;
  return row && STORED.details(row.data);
}

/** Read without a transaction: if anything moves meanwhile, the account's versions show it and the result is dropped. */
export async function evaluationRequest(store: Store, account: Account, now: Date): Promise<EvaluationRequest> {
  const { db } = store;
  const accountId = account.id;
  const snapshot = await loadSnapshot(store, accountId, account.snapshotSeq);
  const [digests] = await db.$queryRaw<
    { pairs: string | null }[]
  >`SELECT json_agg(json_build_array(key, digest))::text AS pairs FROM "Resource" WHERE "accountId" = ${accountId}`;
  const episodes = await db.finding.findMany({
    where: {
      accountId,
      OR: [
        { status: { in: ["open", "ignored"] } },
        { closedAt: { gt: new Date(Number(now) - RETURN_DAYS * DAY_MS) }, verdict: { in: ALARM_VERDICTS } },
      ],
    },
    orderBy: { fromSeq: "desc" },
    select: {
      id: true,
      status: true,
      sourceId: true,
      held: true,
      review: true,
      worstSeverity: true,
      fingerprint: true,
      valuesDigest: true,
      dataDigest: true,
      data: true,
    },
  });
  const sources = await db.source.findMany({
    where: { accounts: { has: accountId }, lineage: { not: null } },
    select: { id: true, lineage: true },
  });
  const last = await db.evaluation.findUnique({ where: { accountId_seq: { accountId, seq: account.evaluationSeq } } });
  return {
    ...(await accountInputs(store, account, snapshot.origin === "live" ? new Date(snapshot.takenAt) : undefined, now)),
    snapshot,
    episodes: episodes as KnownEpisode[],
    lineages: sources.map(({ id, lineage }) => [id, lineage ?? ""]),
    ignoreRules: await ignoreRulesAt(db, now),
    previousEngine: last?.engineVersion,
    resourceDigests: JSON.parse(digests?.pairs ?? "[]"),
    previous: await detailsAt(db, accountId, account.evaluationSeq),
  };
}
