import { createHmac } from "node:crypto";
import { send } from "@/lib/backends/outgoing";
import { InputError } from "@/lib/base/errors";
import type { Alert, ChannelSettings, Refusal } from "@/lib/model/installation/alerts";
import { sendMail } from "./mail";

type Message = Alert & { id: string; publicUrl: string };
type Settings<Kind> = Extract<ChannelSettings, { kind: Kind }>;

const linkOf = ({ publicUrl, path }: Message): string => new URL(path, publicUrl).href;

const linesOf = ({ findings, total }: Message): string[] => [
  ...findings.map(({ verdict, resource, summary }) => `${verdict.toUpperCase()} ${resource}\n${summary}`),
  ...(total > findings.length ? [`and ${total - findings.length} more`] : []),
];

async function post(url: string, body: string, headers: Record<string, string> = {}): Promise<void> {
  const response = await send(url, {
    method: "POST",
    body,
    headers: { "content-type": "application/json", "user-agent": "fleetdiff", ...headers },
  });

  if (response.statusCode >= 300) throw new InputError(`${new URL(url).host} answered HTTP ${response.statusCode}.`);
}

/** Plain-text blocks, so that a name can neither mention a channel nor become a link. */
function toSlack({ url }: Settings<"slack">, message: Message): Promise<void> {
  const escaped = (text: string): string =>
    text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const blocks = [
    ...[message.title, ...linesOf(message)].map((text) => ({
      type: "section",
      text: { type: "plain_text", text: escaped(text).slice(0, 2900), emoji: false },
    })),
    { type: "section", text: { type: "mrkdwn", text: `<${linkOf(message)}|Open in fleetdiff>` } },
  ];
  return post(url, JSON.stringify({ text: escaped(message.title), mrkdwn: false, blocks }));
}

function toWebhook({ url, secret }: Settings<"webhook">, message: Message): Promise<void> {
  const { id, event, title, account, total, findings } = message;
  const body = JSON.stringify({ version: 1, id, event, title, account, url: linkOf(message), total, findings });
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac("sha256", secret).update(`${timestamp}.${body}`).digest("hex");
  return post(url, body, { "x-fleetdiff-timestamp": timestamp, "x-fleetdiff-signature": `sha256=${signature}` });
}

/** Gives the recipients that a mail server refused. Any other failure is thrown. */
export async function sendAlert(settings: ChannelSettings, message: Message): Promise<Refusal[]> {
  if (settings.kind === "email")
    return sendMail(settings, {
      subject: `[fleetdiff] ${message.title}`.slice(0, 200),
      text: [message.title, ...linesOf(message), linkOf(message)].join("\n\n"),
    });
  await (settings.kind === "slack" ? toSlack(settings, message) : toWebhook(settings, message));
  return [];
}
