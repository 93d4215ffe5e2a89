import { randomUUID } from "node:crypto";
import type { Alert } from "@/lib/model/alerts";
import { channelSettings, claimDelivery, settleDelivery } from "@/lib/store/channels";
import { parsed } from "@/lib/store/store";
import { sendAlert } from "./senders";
import { causeOf, type Services } from "./services";

export async function deliver({ store, log, publicUrl }: Services, id: string): Promise<void> {
  const delivery = await claimDelivery(store, id, new Date());
  if (!delivery) return;
  const settings = await channelSettings(store, delivery.channelId);
  const cause = await sendAlert(settings, { ...parsed<Alert>(delivery.message), id, publicUrl }).then(
    () => undefined,
    causeOf,
  );
  if (cause) log.warn({ delivery: id, attempt: delivery.attempts, cause }, "alert not delivered");
  await settleDelivery(store, delivery, cause, new Date());
}

export async function testChannel({ store, publicUrl }: Services, id: string): Promise<void> {
  const alert: Alert = { event: "test", title: "This is a test from fleetdiff", path: "/", total: 0, findings: [] };
  await sendAlert(await channelSettings(store, id), { ...alert, id: randomUUID(), publicUrl });
}
