import type { AuditEntry } from "./generated/client";
import { type Page, paged, type Store } from "./store";

/** Written before the change is tried, so that no crash can leave a change without its entry. */
export async function beginAudit(
  { db }: Store,
  actor: string,
  action: string,
  detail: string,
  outcome = "started",
): Promise<string> {
  return (await db.auditEntry.create({ data: { actor, action, detail, outcome }, select: { id: true } })).id;
}

export async function endAudit({ db }: Store, id: string, outcome: "done" | "refused"): Promise<void> {
  await db.auditEntry.update({ where: { id }, data: { outcome }, select: { id: true } });
}

export const listAudit = ({ db }: Store, page: number): Promise<Page<AuditEntry>> =>
  paged(
    page,
    (window) => db.auditEntry.findMany({ orderBy: [{ at: "desc" }, { id: "desc" }], ...window }),
    (window) => db.auditEntry.count(window),
  );
