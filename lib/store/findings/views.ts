// The resources' views, and the memos that vouch for them.

import { chunks } from "@/lib/base/collections";
import type { EvaluationResult } from "@/lib/model/installation/records";
import type { Tx } from "@/lib/store/database/database";
import { BATCH } from "@/lib/store/snapshots/snapshots";

type Views = Pick<EvaluationResult, "resources" | "memos">;

const VIEWS_IN_A_STEP = 30;
const MEMOS_IN_A_STEP = 500;

async function writeResources(tx: Tx, accountId: string, { changed, gone }: Views["resources"]): Promise<void> {
  const keys = [...gone, ...changed.map(({ key }) => key)];
  if (keys.length > 0)
    await tx.$executeRaw`DELETE FROM "Resource" WHERE "accountId" = ${accountId} AND key = ANY(${keys})`;
  for (const some of chunks(changed, BATCH))
    await tx.$executeRaw`INSERT INTO "Resource" SELECT * FROM json_populate_recordset(NULL::"Resource", ${JSON.stringify(some.map((row) => ({ ...row, accountId })))}::json)`;
}

async function writeMemos(tx: Tx, accountId: string, { changed, gone }: Views["memos"]): Promise<void> {
  if (gone.length > 0) await tx.$executeRaw`DELETE FROM "Memo" WHERE "accountId" = ${accountId} AND key = ANY(${gone})`;
  for (const some of chunks(changed, BATCH))
    await tx.$executeRaw`
      INSERT INTO "Memo" SELECT ${accountId}, * FROM json_to_recordset(${JSON.stringify(some)}::json) AS given(key text, data text)
      ON CONFLICT ("accountId", key) DO UPDATE SET data = excluded.data`;
}

export async function writeViews(tx: Tx, accountId: string, { resources, memos }: Views): Promise<void> {
  await writeResources(tx, accountId, resources);
  await writeMemos(tx, accountId, memos);
}

const NO_CHANGE = { changed: [], gone: [] };
export const NO_VIEWS: Views = { resources: NO_CHANGE, memos: NO_CHANGE };

/** Short steps, of which any may be the last: a memo is dropped before its view changes, and written only afterwards. */
export function inSteps({ resources, memos }: Views): Views[] {
  if (resources.changed.length <= VIEWS_IN_A_STEP) return [];
  const outdated = [...memos.gone, ...memos.changed.map(({ key }) => key)];
  return [
    { resources: { changed: [], gone: resources.gone }, memos: { changed: [], gone: outdated } },
    ...chunks(resources.changed, VIEWS_IN_A_STEP).map((changed) => ({ ...NO_VIEWS, resources: { changed, gone: [] } })),
    ...chunks(memos.changed, MEMOS_IN_A_STEP).map((changed) => ({ ...NO_VIEWS, memos: { changed, gone: [] } })),
  ];
}
