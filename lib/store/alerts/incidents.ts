import { shortDigest } from "@/lib/base/digests";
import type { Alert } from "@/lib/model/installation/alerts";
import { isClosedStatus } from "@/lib/model/installation/filters";
import type { Tx } from "../database/database";
import type { Account, Channel } from "../generated/client";

// PagerDuty gets one incident for each cause, and is told when that is repaired.

export async function queueDelivery(tx: Tx, channelId: string, alert: Alert): Promise<void> {
  await tx.delivery.create({ data: { channelId, message: JSON.stringify(alert) }, select: { id: true } });
}

export const isPager = ({ kind }: Pick<Channel, "kind">): boolean => kind === "pagerduty";

/** A further finding of a cause joins its incident. PagerDuty takes the repeated key for the same one. */
export async function openIncident(
  tx: Tx,
  channelId: string,
  accountId: string,
  cause: string,
  findingIds: string[],
  alert: Alert,
): Promise<void> {
  const key = `fleetdiff-${shortDigest([accountId, cause])}`;
  await tx.incident.upsert({
    where: { channelId_key: { channelId, key } },
    create: { channelId, key, accountId, findingIds },
    update: { findingIds: { push: findingIds } },
  });
  await queueDelivery(tx, channelId, { ...alert, incident: key });
}

/** One whose findings were only closed, as when their state was removed, is left for a person to resolve. */
export async function resolveIncidents(tx: Tx, account: Account): Promise<void> {
  for (const { channelId, key, findingIds } of await tx.incident.findMany({ where: { accountId: account.id } })) {
    const findings = await tx.finding.findMany({ where: { id: { in: findingIds } }, select: { status: true } });
    const isOfScans = findingIds.length === 0;
    if (isOfScans ? account.failures > 0 : findings.some(({ status }) => !isClosedStatus(status))) continue;
    const isRepaired = isOfScans || findings.some(({ status }) => status === "resolved");
    // It is kept, since a closed finding can return and then be repaired.
    if (!isRepaired && findings.length > 0) continue;
    await tx.incident.delete({ where: { channelId_key: { channelId, key } } });
    if (!isRepaired) continue;

    // A trigger that is still being retried would open it again.
    await tx.delivery.updateMany({
      where: { channelId, status: "pending", message: { contains: key } },
      data: { status: "failed", dueAt: null, error: "It was repaired before it could be delivered." },
    });
    const title = `An incident of ${account.name} is repaired`;
    await queueDelivery(tx, channelId, {
      event: "resolved",
      incident: key,
      title,
      path: `/accounts/${account.id}`,
      total: 0,
      findings: [],
    });
  }
}
