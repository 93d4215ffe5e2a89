import { z } from "zod";
import type { Services } from "@/lib/jobs/services";
import { listStates, syncConnection } from "@/lib/jobs/sync";
import {
  type ConnectionSummary,
  changeConnection,
  createConnection,
  listConnections,
  removeConnection,
} from "@/lib/store/states/connections";
import { access, globs, label, region } from "../fields";
import { operation } from "../operation";

const shared = { name: label.optional(), team: label.optional(), include: globs, exclude: globs };
const token = z
  .string("Give a token.")
  .trim()
  .regex(/^[!-~]{1,2000}$/, "That is not a token.");

const lockTable = z
  .string()
  .trim()
  .regex(/^[\w.:/-]{3,1024}$/, "That is not the name or ARN of a DynamoDB table.");

const connection = z.discriminatedUnion("kind", [
  access.extend({
    kind: z.literal("s3"),
    ...shared,
    bucket: z
      .string("Give a bucket.")
      .trim()
      .regex(/^[\w.-]{3,255}$/, "That is not the name of a bucket."),
    region: region.optional(),
    prefix: z.string().max(1024).optional(),
    lockTable: lockTable.optional(),
  }),
  z.strictObject({
    kind: z.literal("hcp"),
    ...shared,
    url: z.string().max(2000).default("https://app.terraform.io"),
    organization: label,
    token,
  }),
]);

async function synced(services: Services, id: string): Promise<ConnectionSummary | undefined> {
  await syncConnection(services, id, new Date());
  return (await listConnections(services.store)).find((each) => each.id === id);
}

export const CONNECTIONS = [
  operation({
    route: "GET /api/v1/connections",
    summary: "List connections to state backends",
    permission: "read",
    handle: async ({ store }) => ({ items: await listConnections(store) }),
  }),
  operation({
    route: "POST /api/v1/connections",
    summary: "Connect a state backend",
    permission: "admin",
    body: connection,
    async handle({ store, services, body }) {
      const { kind, name = body.kind === "s3" ? body.bucket : body.organization, team, ...settings } = body;
      // Settings that do not work are refused, not stored.
      await listStates(kind, settings);
      return synced(services, (await createConnection(store, { kind, name, team }, settings)).id);
    },
  }),
  operation({
    route: "PATCH /api/v1/connections/{id}",
    summary: "Change a connection's token or globs",
    permission: "admin",
    body: z.strictObject({ token: token.optional(), lockTable: lockTable.nullish(), include: globs, exclude: globs }),
    handle: async ({ store, services, id, body }) => synced(services, (await changeConnection(store, id, body)).id),
  }),
  operation({
    route: "POST /api/v1/connections/{id}/syncs",
    summary: "Read a connection's states now",
    permission: "scan",
    handle: ({ services, id }) => synced(services, id),
  }),
  operation({
    route: "DELETE /api/v1/connections/{id}",
    summary: "Remove a connection",
    permission: "admin",
    handle: ({ store, id }) => removeConnection(store, id),
  }),
];
