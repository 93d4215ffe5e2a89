// What running processes use, on Linux, and how many queries they make.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream/promises";
import { onPostgres } from "@/tests/support/database";

const MS_IN_A_TICK = 10;

function fromProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    // It has ended.
    return "";
  }
}

function treeOf(pid: number): number[] {
  const children = fromProc(pid, `task/${pid}/children`).match(/\d+/g) ?? [];
  return [pid, ...children.flatMap((child) => treeOf(Number(child)))];
}

/** Of every thread, and of its children, running or ended. */
export function cpuMsOf(pid: number | undefined): number {
  const ticks = treeOf(pid ?? 0).flatMap(
    (each) => fromProc(each, "stat").split(") ")[1]?.split(" ").slice(11, 15) ?? [],
  );
  return ticks.reduce((sum, each) => sum + Number(each), 0) * MS_IN_A_TICK;
}

export const mebibytesOf = (pid: number | undefined): number =>
  Number(/VmRSS:\s*(\d+)/.exec(fromProc(pid ?? 0, "status"))?.[1] ?? 0) / 1024;

export async function pidOfPostgres(): Promise<number> {
  const [row] = await onPostgres("SELECT pg_read_file('postmaster.pid') AS file");
  return Number.parseInt(row?.file, 10);
}

export interface QueryCounter {
  /** The same database, through the counter. */
  url: string;
  queries: number;
  close(): void;
}

/** In PostgreSQL's protocol, a query is one of these messages. BEGIN and COMMIT count too. */
const QUERY_MESSAGES = "QE";

export async function countQueries(databaseUrl: string): Promise<QueryCounter> {
  const target = new URL(databaseUrl);
  const server = createServer({ noDelay: true }, (client) => {
    const database = connect({ host: target.hostname, port: Number(target.port), noDelay: true });
    // A connection's first message has a length and no type.
    let [unread, typeBytes] = [Buffer.alloc(0), 0];
    client.on("data", (bytes) => {
      unread = Buffer.concat([unread, bytes]);
      while (unread.length >= typeBytes + 4 && unread.length >= typeBytes + unread.readInt32BE(typeBytes)) {
        if (typeBytes > 0 && QUERY_MESSAGES.includes(unread.toString("latin1", 0, 1))) counter.queries++;
        [unread, typeBytes] = [unread.subarray(typeBytes + unread.readInt32BE(typeBytes)), 1];
      }
    });
    pipeline(client, database, client).catch(() => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = Object.assign(new URL(target), { port: (server.address() as AddressInfo).port }).href;
  const counter: QueryCounter = { url, queries: 0, close: () => void server.close() };
  return counter;
}
