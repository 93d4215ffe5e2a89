import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";
import { buffer } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";

export interface Listening {
  url: string;
  close(): void;
}

export async function listen(
  answer: (request: IncomingMessage, body: Buffer, response: ServerResponse) => unknown,
  tunnel?: (target: string, socket: Duplex) => unknown,
): Promise<Listening> {
  const server = createServer({ keepAliveTimeout: 120_000 }, async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (body) await answer(request, body, response);
  });
  server.on("connect", ({ url = "" }, socket) => tunnel?.(url, socket));
  await once(server.listen(0, "127.0.0.1", 2048), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

export async function freePort(): Promise<number> {
  const { url, close } = await listen(() => {});
  close();
  return Number(new URL(url).port);
}

export async function until<T>(
  what: string,
  probe: () => Promise<T> | T,
  patienceMs = 90_000,
): Promise<NonNullable<Exclude<T, false>>> {
  for (const end = Date.now() + patienceMs; Date.now() < end; await setTimeout(100)) {
    const found = await probe();
    if (found) return found as NonNullable<Exclude<T, false>>;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}
