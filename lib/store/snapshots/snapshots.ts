import { chunks } from "@/lib/base/collections";
import { NotFoundError, RefusedError } from "@/lib/base/errors";
import type { Counts } from "@/lib/model/findings/finding";
import { STORED } from "@/lib/model/installation/documents";
import type { Blob, PreparedSnapshot, StoredSnapshot } from "@/lib/model/installation/records";
import { lockAccount } from "../accounts/accounts";
import type { Tx } from "../database/database";
import type { Account, Snapshot } from "../generated/client";
import { accountsIn, owns, reachesAllOf, requireReach, signOffsIn } from "../scope/conditions";
import type { ScopedStore } from "../scope/reach";
import { type Page, paged, type Store } from "../store";

export const BATCH = 1000;

export async function writeBlobs(tx: Tx, accountId: string, blobs: Blob[]): Promise<void> {
  const known = await tx.blob.findMany({
    where: { accountId, digest: { in: blobs.map(({ digest }) => digest) } },
    select: { digest: true },
  });
  const fresh = blobs.filter((blob) => !known.some(({ digest }) => digest === blob.digest));
  if (fresh.length > 0)
    await tx.blob.createMany({ data: fresh.map(({ digest, data }) => ({ accountId, digest, data })) });
}

/** Adds only the versions that are new, and ends the spans of those that a whole listing no longer has. */
export async function writeSnapshot(tx: Tx, account: Account, snapshot: PreparedSnapshot): Promise<number> {
  const { id: accountId } = account;
  const { takenAt, origin, regions, deniedRegions, whole, header, partial } = snapshot;
  const seq = account.snapshotSeq + 1;
  const [current] = await tx.$queryRaw<{ digests: string | null }[]>`
    SELECT string_agg(digest, ' ') AS digests FROM "ResourceVersion" WHERE "accountId" = ${accountId} AND "toSeq" IS NULL AND listing <> ALL(${partial})`;
  const ended = new Set(current?.digests?.split(" "));
  const begun = snapshot.versions.filter(({ digest }) => !ended.delete(digest));
  if (ended.size > 0)
    await tx.$executeRaw`UPDATE "ResourceVersion" SET "toSeq" = ${seq} WHERE "accountId" = ${accountId} AND "toSeq" IS NULL AND digest = ANY(${[...ended]})`;
  for (const some of chunks(begun, BATCH))
    await tx.$executeRaw`
      INSERT INTO "ResourceVersion" ("accountId", "fromSeq", listing, "itemId", digest, data)
      SELECT ${accountId}, ${seq}, * FROM json_to_recordset(${JSON.stringify(some)}::json) AS given(listing text, "itemId" text, digest text, data text)`;
  await writeBlobs(tx, accountId, snapshot.blobs);
  await tx.snapshot.create({
    data: {
      accountId,
      seq,
      takenAt,
      origin,
      regions,
      deniedRegions,
      whole,
      header,
      changes: begun.length + ended.size,
    },
  });
  await tx.account.update({
    where: { id: accountId },
    data: {
      snapshotSeq: seq,
      snapshotAt: takenAt,
      deniedRegions,
      wholeSnapshotAt: whole ? takenAt : undefined,
      inputsVersion: { increment: 1 },
      regions: account.mode === "live" ? undefined : regions,
    },
  });
  return seq;
}

/** A snapshot decides every finding of its account, so only the account's own team gives one. */
export function requireImporter(
  { reach, stateNames }: Pick<ScopedStore, "reach" | "stateNames">,
  accountId: string,
): void {
  requireReach(reach, accountId);
  if (stateNames || !owns(reach, accountId))
    throw new RefusedError(403, "Only the account's own team can import its snapshots.");
}

/** Stores nothing if the account's last snapshot is no longer `after`. */
export const importSnapshot = (
  { db, reach }: ScopedStore,
  accountId: string,
  snapshot: PreparedSnapshot,
  after?: number,
): Promise<number | undefined> =>
  db.$transaction(async (tx) => {
    requireImporter({ reach }, accountId);
    const account = await lockAccount(tx, accountId);
    return (after ?? account.snapshotSeq) === account.snapshotSeq ? writeSnapshot(tx, account, snapshot) : undefined;
  });

export const itemsAt = (
  db: Tx,
  accountId: string,
  seq: number,
  kind = "",
): Promise<StoredSnapshot["items"]> => db.$queryRaw`
  SELECT listing, '[' || string_agg(data, ',' ORDER BY digest) || ']' AS data FROM "ResourceVersion"
  WHERE "accountId" = ${accountId} AND "fromSeq" <= ${seq} AND ("toSeq" IS NULL OR "toSeq" > ${seq}) AND starts_with(listing, ${kind})
  GROUP BY listing`;

export const blobsNamedIn = (header: string): string[] =>
  STORED.headers(header).flatMap(({ asked, items }) => [asked ?? [], items ?? []].flat());

export async function loadSnapshot({ db }: Store, accountId: string, seq: number): Promise<StoredSnapshot> {
  const snapshot = await db.snapshot.findUnique({ where: { accountId_seq: { accountId, seq } } });
  if (!snapshot) throw new NotFoundError(`The account has no snapshot ${seq}. It may have been pruned.`);
  const header = await db.blob.findUniqueOrThrow({
    where: { accountId_digest: { accountId, digest: snapshot.header } },
  });
  const parts = await db.blob.findMany({ where: { accountId, digest: { in: blobsNamedIn(header.data) } } });
  return {
    account: accountId,
    seq,
    takenAt: snapshot.takenAt.toISOString(),
    origin: snapshot.origin as StoredSnapshot["origin"],
    regions: snapshot.regions,
    header: header.digest,
    blobs: [header, ...parts],
    items: await itemsAt(db, accountId, seq),
  };
}

export type SnapshotSummary = Omit<Snapshot, "header"> & { counts?: Counts; signedBy?: string };

export function listSnapshots(
  { db, reach }: ScopedStore,
  accountId: string,
  page: number,
): Promise<Page<SnapshotSummary>> {
  const find = async (window: { skip: number; take: number }): Promise<SnapshotSummary[]> => {
    const snapshots = await db.snapshot.findMany({
      where: { accountId, account: accountsIn(reach) },
      orderBy: { seq: "desc" },
      omit: { header: true },
      ...window,
    });
    const where = { accountId, snapshotSeq: { in: snapshots.map(({ seq }) => seq) } };
    const counts = new Map(
      (await db.evaluation.findMany({ where, orderBy: { seq: "asc" } })).map((each) => [
        each.snapshotSeq,
        STORED.counts(each.counts),
      ]),
    );
    const signers = new Map(
      (await db.signOff.findMany({ where: { ...where, ...signOffsIn(reach) }, orderBy: { at: "asc" } })).map(
        ({ snapshotSeq, by }) => [snapshotSeq, by],
      ),
    );
    return snapshots.map((snapshot) => ({
      ...snapshot,
      // They were counted for the whole account.
      counts: reachesAllOf(reach, accountId) ? counts.get(snapshot.seq) : undefined,
      signedBy: signers.get(snapshot.seq),
    }));
  };
  return paged(page, find, (window) =>
    db.snapshot.count({ where: { accountId, account: accountsIn(reach) }, ...window }),
  );
}
