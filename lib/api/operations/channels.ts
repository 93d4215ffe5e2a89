import { z } from "zod";
import { checkHost, checkUrl } from "@/lib/backends/outgoing";
import { InputError } from "@/lib/base/errors";
import { testChannel } from "@/lib/jobs/deliver";
import { mailServerOf } from "@/lib/jobs/mail";
import { SEVERITIES } from "@/lib/model/findings/verdicts";
import type { ChannelSettings } from "@/lib/model/installation/alerts";
import { MAIL_SECURITIES } from "@/lib/model/installation/alerts";
import { accountId } from "@/lib/model/installation/filters";
import { createChannel, listChannels, listDeliveries, removeChannel } from "@/lib/store/alerts/channels";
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

const AS_FIELDS =
  "Write it as smtp://user:password@host:587. If the password has a /, ? or #, give host, user and password as fields of their own.";
const mailUrl = z
  .url({ protocol: /^smtps?$/, hostname: /./, error: AS_FIELDS })
  .max(2000)
  .refine((text) => !/^\w+:\/\/[^/?#]*[/?#].*@/.test(text) || !URL.canParse(text), AS_FIELDS);

const channel = z.discriminatedUnion("kind", [
  routing.extend({ kind: z.literal("slack"), url }),
  routing.extend({
    kind: z.literal("webhook"),
    url,
    secret: z.string("Give a signing secret.").min(16, "A signing secret has at least 16 characters.").max(500),
  }),
  routing.extend({
    kind: z.literal("email"),
    url: mailUrl.optional().describe("In place of host, port, security, user and password."),
    host: z
      .string()
      .trim()
      .regex(/^([\w.-]{1,255}|[\da-f:]+)$/i, "Give a host name or an IP address, without a port.")
      .optional(),
    port: z.int().min(1).max(65_535).optional(),
    security: z.enum(MAIL_SECURITIES).optional(),
    user: z.string().max(500).optional(),
    password: z.string().max(2000).optional(),
    from: email,
    to: z.array(email).min(1).max(50),
  }),
]);

type Given<Kind> = Kind extends unknown ? Omit<Kind, keyof z.infer<typeof routing>> : never;

function checked(given: Given<z.infer<typeof channel>>): ChannelSettings {
  if (given.kind !== "email") {
    checkUrl(given.url);
    return given;
  }
  const { kind, from, to, url: address, host, ...login } = given;
  if (Boolean(address) === Boolean(host)) throw new InputError("Give either the mail server's host or its address.");
  if (login.security === "none" && login.user)
    throw new InputError("A password is only sent over TLS. Choose STARTTLS or TLS.");
  const settings = address ? { kind, from, to, url: address } : { kind, from, to, host: host ?? "", ...login };
  checkHost(mailServerOf(settings).host);
  return settings;
}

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
      return createChannel(store, { name, accounts, teams, minSeverity, reminders }, checked(settings));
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
