// The embedded database has one owner. Each would-be owner listens on a socket of its own in the data directory and
// then looks for others, so two that start together cannot both win. Commands reach the owner over the same socket.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { createServer, type IncomingMessage, type RequestListener, request } from "node:http";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError } from "@/lib/base/errors";

export interface Lock {
  answerWith(listener: RequestListener): void;
  release(): void;
}

/** A socket's path is limited to about 100 bytes, so the directory is reached through a short link. */
async function throughLink<T>(directory: string, use: (short: string) => Promise<T>): Promise<T> {
  const holder = mkdtempSync(join(tmpdir(), "fd-"));
  try {
    symlinkSync(directory, join(holder, "d"));
    return await use(join(holder, "d"));
  } finally {
    rmSync(holder, { recursive: true, force: true });
  }
}

async function liveSocket(short: string, except?: string): Promise<string | undefined> {
  for (const name of readdirSync(short).filter((each) => /^lock-[0-9a-f]{8}$/.test(each) && each !== except)) {
    const socket = connect(join(short, name));
    const failure = await once(socket, "connect").then(
      () => undefined,
      (error: NodeJS.ErrnoException) => error.code,
    );
    socket.destroy();
    if (failure !== "ECONNREFUSED" && failure !== "ENOENT") return join(short, name);
    rmSync(join(short, name), { force: true });
  }
  return undefined;
}

export const lockDirectory = (directory: string): Promise<Lock> =>
  throughLink(directory, async (short) => {
    const name = `lock-${randomBytes(4).toString("hex")}`;
    let answer: RequestListener = (_request, response) =>
      response.writeHead(503).end("The process that holds the data directory is busy. Try again in a moment.");
    const server = createServer((...exchange) => answer(...exchange))
      .listen(join(short, name))
      .unref();
    await once(server, "listening");
    const release = (): void => {
      server.close();
      rmSync(join(directory, name), { force: true });
    };
    if (await liveSocket(short, name)) {
      release();
      throw new InputError(
        `Another fleetdiff process is using the data directory ${directory}. Stop it, or give this one another with --data-dir.`,
      );
    }
    return {
      release,
      answerWith(listener) {
        answer = listener;
      },
    };
  });

/** Gives nothing when the directory has no owner. */
export const askOwner = (directory: string, path: string): Promise<IncomingMessage | undefined> =>
  throughLink(directory, async (short) => {
    const socketPath = await liveSocket(short);
    return socketPath ? (await once(request({ socketPath, path, method: "POST" }).end(), "response"))[0] : undefined;
  });
