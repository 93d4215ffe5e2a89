// Drives the store and the jobs in this process, one step at a time, against the stand-in for AWS.

import { pino } from "pino";
import { evaluateAccount } from "@/lib/jobs/evaluate";
import { runScan } from "@/lib/jobs/scan";
import type { Services } from "@/lib/jobs/services";
import { findingFilter } from "@/lib/model/installation/filters";
import { runHere } from "@/lib/pipeline/tasks";
import { bytesOf, type Fleet } from "@/lib/samples/fleet";
import { type AccountSettings, createAccount } from "@/lib/store/accounts/accounts";
import { getAccount } from "@/lib/store/accounts/overview";
import { listFindings } from "@/lib/store/findings/findings";
import { unscoped } from "@/lib/store/scope/reach";
import { queueScan } from "@/lib/store/snapshots/scans";
import { submitState } from "@/lib/store/states/sources";
import { startStandIn } from "./aws-stand-in";
import { freshPlace, openPlace } from "./database";
import { aFleet } from "./fleets";
import { askingOnce } from "./repeated-calls";

export async function startWatch() {
  const installation = await openPlace(await freshPlace());
  const store = unscoped(installation.store);
  const services: Services = { store, run: runHere, log: pino({ level: "silent" }), publicUrl: "http://127.0.0.1" };
  const fleets: Fleet[] = [];
  const aws = await startStandIn(fleets);
  Object.assign(process.env, { AWS_ENDPOINT_URL: aws.url, AWS_MAX_ATTEMPTS: "1" });

  /** A new account that is scanned and in sync, unless `prepare` makes it otherwise. */
  async function account(settings: AccountSettings = {}, prepare?: (made: ReturnType<typeof aFleet>) => void) {
    const id = String(100_000_000_000 + fleets.length);
    const made = aFleet(id);
    const { fleet } = made;
    fleets.push(fleet);
    prepare?.(made);
    const roleArn = `arn:aws:iam::${id}:role/fleetdiff`;
    await createAccount(store, id, { name: id, mode: "live", regions: [fleet.region], roleArn, ...settings });
    let serial = 0;
    const watched = {
      ...made,
      id,
      async upload(document = fleet.state(++serial), name = `${id}.tfstate`) {
        const state = await runHere("readState", { name, bytes: bytesOf(document), digestKey: store.digestKey });
        const result = await submitState(store, state, { name, kind: "upload" });
        await evaluateAccount(services, id);
        return result;
      },
      scan: () => askingOnce(aws, async () => runScan(services, (await queueScan(store, id)).id), `ASIA${id}`),
      summary: () => getAccount(store, id),
      findings: async (status = "open") =>
        (await listFindings(store, findingFilter.parse({ account: id, status }))).items,
      alarms: async () => (await watched.findings()).filter(({ verdict }) => !["notice", "unknown"].includes(verdict)),
      alerts: async () =>
        (await store.db.delivery.findMany({ orderBy: { createdAt: "asc" } }))
          .map(({ message, channelId }) => ({ ...JSON.parse(message), channelId }))
          .filter((alert) => alert.account?.id === id),
    };
    await watched.upload();
    await watched.scan();
    return watched;
  }
  return { store, services, aws, account, close: () => installation.close().finally(aws.close) };
}
