import type {
  AccountInputs,
  EvaluationDetails,
  EvaluationRequest,
  StoredSource,
} from "@/lib/model/installation/records";
import type { Tx } from "../database/database";
import type { Account, Source } from "../generated/client";
import { loadSnapshot } from "../snapshots/snapshots";
import { parsed, type Store } from "../store";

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
    assignedAccount: source.assignedAccount ?? undefined,
  };
  if (!source.accounts.includes(accountId)) return { ...about, error: source.error ?? "it has no account yet." };
  const current = await db.stateVersion.findUniqueOrThrow({
    where: { sourceId_number: { sourceId: id, number: version } },
  });
  const plan = await db.plan.findFirst({
    where: { sourceId: id, stateVersion: version, withdrawnAt: null },
    select: { id: true, data: true },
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
        where: { removedAt: null, version: { gt: 0 }, id: { notIn: own.map(({ id }) => id) } },
        select: { name: true, location: true, outputs: true },
      })
    : [];
  const sources: StoredSource[] = [];
  for (const source of own) sources.push(await storedSource(db, source, account.id, snapshotAt));
  return {
    account: account.id,
    scope: account.allStatesPresent ? "account" : "state",
    sources,
    producers: others.map((other) => ({ ...other, location: other.location ?? undefined })),
    digestKey,
  };
}

export async function detailsAt(db: Tx, accountId: string, seq: number): Promise<EvaluationDetails | undefined> {
  const [row] = await db.$queryRaw<{ data: string }[]>`
    SELECT b.data FROM "Evaluation" e JOIN "Blob" b ON b."accountId" = e."accountId" AND b.digest = e.details WHERE e."accountId" = ${accountId} AND e.seq = ${seq}`;
  return row && parsed<EvaluationDetails>(row.data);
}

/** Read without a transaction: if anything moves meanwhile, the account's versions show it and the result is dropped. */
export async function evaluationRequest(store: Store, account: Account): Promise<EvaluationRequest> {
  const { db } = store;
  const accountId = account.id;
  const snapshot = await loadSnapshot(store, accountId, account.snapshotSeq);
  const [digests] = await db.$queryRaw<
    { pairs: string | null }[]
  >`SELECT json_agg(json_build_array(key, digest))::text AS pairs FROM "Resource" WHERE "accountId" = ${accountId}`;
  return {
    ...(await accountInputs(store, account, snapshot.origin === "live" ? new Date(snapshot.takenAt) : undefined)),
    snapshot,
    open: await db.finding.findMany({
      where: { accountId, status: { in: ["open", "ignored"] } },
      select: {
        id: true,
        sourceId: true,
        held: true,
        fingerprint: true,
        valuesDigest: true,
        dataDigest: true,
        data: true,
      },
    }),
    resourceDigests: parsed(digests?.pairs ?? "[]"),
    previous: await detailsAt(db, accountId, account.evaluationSeq),
  };
}
