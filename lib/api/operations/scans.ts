import * as z from "zod";
import { InputError, RefusedError } from "@/lib/base/errors";
import { evaluateNow } from "@/lib/jobs/evaluate";
import { team } from "@/lib/model/installation/filters";
import { compareSnapshots, diagnoseGroup } from "@/lib/questions/inspect";
import { accountIds } from "@/lib/store/accounts/accounts";
import { requireAccount } from "@/lib/store/accounts/status";
import { accountInputs } from "@/lib/store/findings/evaluation-inputs";
import { getScan, listScans, queueScan } from "@/lib/store/snapshots/scans";
import { importSnapshot, listSnapshots, loadSnapshot, requireImporter } from "@/lib/store/snapshots/snapshots";
import { paging, region, sequence } from "../fields";
import { operation } from "../operation";
import { withForm } from "../uploads";

/** A guess would make all that the guessed region holds look deleted. */
function requireRegion(read: string | undefined, given: string | undefined): void {
  if (!read) {
    const message = "These files do not say which region they are of.";
    throw new RefusedError(409, `${message} Name the region. Nothing was stored.`, {
      questions: [{ kind: "needs-region", message }],
    });
  }
  if (given && given !== read) throw new InputError(`These files are of ${read}, not of ${given}. Nothing was stored.`);
}

export const SCANS = [
  operation({
    route: "POST /api/v1/accounts/{id}/scans",
    summary: "Scan an account",
    permission: "scan",
    handle: ({ store, id }) => queueScan(store, id),
  }),
  operation({
    route: "POST /api/v1/scans",
    summary: "Scan every account",
    query: z.object({ team }),
    narrowsByTeam: true,
    permission: "scan",
    async handle({ store }) {
      const items = [];
      for (const id of await accountIds(store, { mode: "live" })) items.push(await queueScan(store, id));
      return { items };
    },
  }),
  operation({
    route: "GET /api/v1/accounts/{id}/scans",
    summary: "List an account's last scans",
    permission: "read",
    handle: async ({ store, id }) => ({ items: await listScans(store, id, 100) }),
  }),
  operation({
    route: "GET /api/v1/scans/{id}",
    summary: "Get a scan. Its findings follow, once the account is no longer `evaluating`",
    permission: "read",
    handle: ({ store, id }) => getScan(store, id),
  }),
  operation({
    route: "GET /api/v1/accounts/{id}/snapshots",
    summary: "List snapshots",
    permission: "read",
    query: paging,
    handle: ({ store, id, query }) => listSnapshots(store, id, query.page),
  }),
  operation({
    route: "POST /api/v1/accounts/{id}/snapshots",
    summary: "Import AWS CLI output",
    permission: "push",
    upload: "multipart/form-data",
    query: z.object({
      region: region.optional().describe("Needed for files that name none, such as those of an empty region."),
      replace: z.stringbool().default(false).describe("Drop the account's other regions."),
    }),
    async handle({ store, run, services, request, id, query }) {
      requireImporter(store, id);
      const account = await requireAccount(store.db, id);
      if (account.mode === "sample") throw new InputError("A sample account takes no snapshots.");
      const { seq, snapshot, skipped } = await withForm(request, async (files) => {
        // Another upload may come between reading the other regions and storing them. Then they are read again.
        for (;;) {
          const { snapshotSeq } = await requireAccount(store.db, id);
          const keepsOthers = snapshotSeq > 0 && !query.replace;
          const previous = keepsOthers ? await loadSnapshot(store, id, snapshotSeq) : undefined;
          const inputs = await accountInputs(store, account);
          const read = await run("readSaved", {
            files,
            inputs,
            region: query.region,
            previous,
            digestKey: store.digestKey,
          });
          if (read.snapshot.account && read.snapshot.account !== id)
            throw new InputError(
              `These files are of account ${read.snapshot.account}, not of ${id}. Nothing was stored.`,
            );
          requireRegion(read.region, query.region);
          const stored = await importSnapshot(store, id, read.snapshot, snapshotSeq);
          if (stored) return { ...read, seq: stored };
        }
      });
      await evaluateNow(services, [id]);
      return { snapshot: seq, whole: snapshot.whole, skipped };
    },
  }),
  operation({
    route: "GET /api/v1/accounts/{id}/changes",
    summary: "Compare two snapshots",
    permission: "read",
    query: z.object({
      from: sequence.optional().describe("By default, for each listing, the last snapshot before `to` that read it."),
      to: sequence,
    }),
    handle: async ({ store, run, id, query }) => ({
      items: await compareSnapshots({ store, run }, id, query.from, query.to),
    }),
  }),
  operation({
    route: "POST /api/v1/accounts/{id}/diagnoses",
    summary: "Ask why a group does not scale",
    permission: "scan",
    readOnly: true,
    body: z.strictObject({ group: z.string().min(1).max(255), region: region.optional() }),
    handle: ({ store, run, id, body }) => diagnoseGroup({ store, run }, id, body.group, body.region),
  }),
];
