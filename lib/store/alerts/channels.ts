import { NotFoundError } from "@/lib/base/errors";
import { plainText } from "@/lib/base/search";
import type { ChannelSettings } from "@/lib/model/installation/alerts";
import { STORED } from "@/lib/model/installation/documents";
import type { Channel, Delivery } from "../generated/client";
import type { Store } from "../store";

/** Seconds before each retry. */
const RETRY_AFTER = [10, 60, 300, 1800, 7200];
const SENDING_MS = 120_000;

export type ChannelSummary = Omit<Channel, "settings" | "remindedAt">;
export type Routing = Pick<Channel, "name" | "accounts" | "teams" | "minSeverity" | "reminders">;

export const listChannels = ({ db }: Store): Promise<ChannelSummary[]> =>
  db.channel.findMany({ orderBy: { name: "asc" }, omit: { settings: true, remindedAt: true } });

export function createChannel(
  { db, vault }: Store,
  routing: Routing,
  settings: ChannelSettings,
): Promise<ChannelSummary> {
  const target = settings.kind === "email" ? settings.to.join(", ") : new URL(settings.url).host;
  return db.channel.create({
    data: { ...routing, kind: settings.kind, target, settings: vault.seal(settings) },
    omit: { settings: true, remindedAt: true },
  });
}

export async function channelSettings({ db, vault }: Store, id: string): Promise<ChannelSettings> {
  const channel = await db.channel.findUnique({ where: { id } });
  if (!channel) throw new NotFoundError("There is no such channel.");
  return vault.open(channel.settings);
}

export async function removeChannel({ db }: Store, id: string): Promise<void> {
  if ((await db.channel.deleteMany({ where: { id } })).count === 0)
    throw new NotFoundError("There is no such channel.");
}

export const dueDeliveries = async ({ db }: Store, now: Date): Promise<string[]> =>
  (
    await db.delivery.findMany({ where: { dueAt: { lte: now } }, orderBy: { createdAt: "asc" }, select: { id: true } })
  ).map(({ id }) => id);

/** Taking a delivery only postpones it, so one whose sender dies is sent again. */
export async function claimDelivery({ db }: Store, id: string, now: Date): Promise<Delivery | undefined> {
  const [delivery] = await db.delivery.updateManyAndReturn({
    where: { id, dueAt: { lte: now } },
    data: { dueAt: new Date(now.getTime() + SENDING_MS), attempts: { increment: 1 } },
  });
  return delivery;
}

export interface Attempt extends Pick<Delivery, "waiting" | "refused"> {
  error?: string;
  isWorthRetrying: boolean;
}

/** Kept on the channel, so that it shows however many deliveries came since. */
export async function noteChannelHealth(
  { db }: Store,
  id: string,
  error: string | undefined,
  now: Date,
): Promise<void> {
  if (error) await db.channel.updateMany({ where: { id, failingSince: null }, data: { failingSince: now } });
  await db.channel.updateMany({
    where: { id },
    data: error ? { error: plainText(error, 2000) } : { error: null, failingSince: null, sentAt: now },
  });
}

export async function settleDelivery(
  store: Store,
  { id, attempts, channelId }: Delivery,
  { error, waiting, refused, isWorthRetrying }: Attempt,
  now: Date,
): Promise<void> {
  const wait = isWorthRetrying ? RETRY_AFTER[attempts - 1] : undefined;
  const status = error === undefined ? "sent" : wait ? "pending" : "failed";
  await noteChannelHealth(store, channelId, error, now);
  await store.db.delivery.updateMany({
    where: { id },
    data: {
      status,
      waiting,
      refused: refused.map((text) => plainText(text)),
      error: error ? plainText(error, 2000) : null,
      dueAt: wait ? new Date(now.getTime() + wait * 1000) : null,
    },
  });
}

/** Everyone may know that alerts do not arrive. Where they go, and why not, is for admins. */
export const failingChannels = ({ db }: Store): Promise<Pick<Channel, "id" | "name" | "failingSince">[]> =>
  db.channel.findMany({
    where: { failingSince: { not: null } },
    orderBy: { name: "asc" },
    select: { id: true, name: true, failingSince: true },
  });

export type DeliverySummary = Omit<Delivery, "message"> & { channel: string; title: string };

export async function listDeliveries({ db }: Store): Promise<DeliverySummary[]> {
  const deliveries = await db.delivery.findMany({
    orderBy: { createdAt: "desc" },
    take: 50,
    include: { channel: { select: { name: true } } },
  });
  return deliveries.map(({ message, channel, ...delivery }) => ({
    ...delivery,
    channel: channel.name,
    title: STORED.alert(message).title,
  }));
}
