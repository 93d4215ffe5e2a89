// A process that makes a scan's calls with the SDK alone, and keeps nothing. It does so once for each message.

import assert from "node:assert/strict";
import { AssumeRoleCommand, GetCallerIdentityCommand, STSClient } from "@aws-sdk/client-sts";
import pLimit from "p-limit";
import { remembered } from "@/lib/base/collections";
import { SERVICES } from "@/lib/catalog/services";

export interface BareRound {
  region: string;
  roles: string[];
  atOnce: number;
  /** Each role's. */
  calls: [service: keyof typeof SERVICES, call: string, input: object][][];
}

type Sdk = Record<string, new (argument: object) => { send(command: object): Promise<object>; destroy(): void }>;

async function list(region: string, RoleArn: string, calls: BareRound["calls"][number]): Promise<void> {
  const role = await new STSClient({ region }).send(new AssumeRoleCommand({ RoleArn, RoleSessionName: "bare" }));
  const {
    AccessKeyId: accessKeyId = "",
    SecretAccessKey: secretAccessKey = "",
    SessionToken: sessionToken,
  } = role.Credentials ?? {};
  const config = { region, credentials: { accessKeyId, secretAccessKey, sessionToken } };
  await new STSClient(config).send(new GetCallerIdentityCommand({}));
  const clients = new Map<string, InstanceType<Sdk[string]>>();
  const answers = calls.map(async ([service, call, input]) => {
    const { load, client } = SERVICES[service];
    const sdk = (await load()) as unknown as Sdk;
    const [ClientClass, Command] = [sdk[client], sdk[`${call}Command`]];
    assert.ok(ClientClass && Command);
    await remembered(clients, service, () => new ClientClass(config)).send(new Command(input));
  });
  await Promise.all(answers);
  for (const client of clients.values()) client.destroy();
}

process.on("message", async ({ region, roles, calls, atOnce }: BareRound) => {
  await pLimit(atOnce).map(roles, (role, at) => list(region, role, calls[at] ?? []));
  process.send?.("done");
});
