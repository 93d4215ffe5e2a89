import { createHmac } from "node:crypto";
import { allowedAddresses, send } from "@/lib/backends/outgoing";
import type { Alert, ChannelSettings } from "@/lib/model/alerts";
import { InputError } from "@/lib/model/errors";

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
  await response.body.dump();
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

/** The URL is taken apart here: handed over whole, its query could choose another transport, such as a program. */
async function toEmail({ url, from, to }: Settings<"email">, message: Message): Promise<void> {
  const { protocol, hostname, port, username, password } = new URL(url);
  const secure = protocol === "smtps:";
  try {
    const [target] = await allowedAddresses(hostname);
    const transport = (await import("nodemailer")).createTransport({
      host: target?.address,
      port: Number(port) || (secure ? 465 : 587),
      secure,
      requireTLS: username !== "",
      tls: /[a-z]/i.test(hostname) && !hostname.startsWith("[") ? { servername: hostname } : {},
      auth: username ? { user: decodeURIComponent(username), pass: decodeURIComponent(password) } : undefined,
      connectionTimeout: 15_000,
      socketTimeout: 30_000,
    });
    await transport.sendMail({
      from,
      to,
      subject: `[fleetdiff] ${message.title}`.slice(0, 200),
      text: [message.title, ...linesOf(message), linkOf(message)].join("\n\n"),
    });
  } catch (error) {
    if (error instanceof InputError) throw error;
    const { response, code } = error as { response?: string; code?: string };
    throw new InputError(`${hostname} did not take the mail (${response?.slice(0, 200) ?? code ?? "no answer"}).`);
  }
}

export function sendAlert(settings: ChannelSettings, message: Message): Promise<void> {
  if (settings.kind === "slack") return toSlack(settings, message);
  return settings.kind === "webhook" ? toWebhook(settings, message) : toEmail(settings, message);
}
