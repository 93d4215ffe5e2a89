import { z } from "zod";
import { checkHost, checkUrl } from "@/lib/backends/outgoing";
import { testChannel } from "@/lib/jobs/deliver";
import { accountId } from "@/lib/model/ignore-schema";
import { SEVERITIES } from "@/lib/model/rules";
import { createChannel, listChannels, listDeliveries, removeChannel } from "@/lib/store/channels";
import { email, label } from "../fields";
import { operation } from "../operation";

const routing = z.strictObject({
  name: label,
  accounts: z.array(accountId).max(5000).default([]),
  teams: z.array(label).max(500).default([]),
  minSeverity: z.enum(SEVERITIES).default("low"),
  reminders: z.boolean().default(false),
});
const url = z.string("Give an address.").trim().max(2000);

const channel = z.discriminatedUnion("kind", [
  routing.extend({ kind: z.literal("slack"), url }),
  routing.extend({
    kind: z.literal("webhook"),
    url,
    secret: z.string("Give a signing secret.").min(16, "A signing secret has at least 16 characters.").max(500),
  }),
  routing.extend({
    kind: z.literal("email"),
    url: z.url({ protocol: /^smtps?$/, hostname: /./, error: "Write it as smtp://user:password@host:587." }).max(2000),
    from: email,
    to: z.array(email).min(1).max(50),
  }),
]);

export const CHANNELS = [
  operation({
    route: "GET /api/v1/channels",
    summary: "List alert channels",
    permission: "admin",
    handle: async ({ store }) => ({ items: await listChannels(store) }),
  }),
  operation({
    route: "POST /api/v1/channels",
    summary: "Add an alert channel",
    permission: "admin",
    body: channel,
    async handle({ store, body: { name, accounts, teams, minSeverity, reminders, ...settings } }) {
      if (settings.kind === "email") checkHost(new URL(settings.url).hostname);
      else checkUrl(settings.url);
      return createChannel(store, { name, accounts, teams, minSeverity, reminders }, settings);
    },
  }),
  operation({
    route: "POST /api/v1/channels/{id}/tests",
    summary: "Send a test alert",
    permission: "admin",
    handle: ({ services, id }) => testChannel(services, id),
  }),
  operation({
    route: "DELETE /api/v1/channels/{id}",
    summary: "Remove an alert channel",
    permission: "admin",
    handle: ({ store, id }) => removeChannel(store, id),
  }),
  operation({
    route: "GET /api/v1/deliveries",
    summary: "List the last deliveries",
    permission: "admin",
    handle: async ({ store }) => ({ items: await listDeliveries(store) }),
  }),
];
