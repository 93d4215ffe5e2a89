// The embedded database, in a thread of its own, behind a Unix socket that speaks PostgreSQL's protocol.
import { existsSync, fsyncSync, renameSync, rmSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";
import { PGLiteSocketServer } from "@electric-sql/pglite-socket";

const { directory, socket } = workerData as { directory: string; socket: string };

// A first start that is killed half-way must not leave something that looks like a database.
if (!existsSync(directory)) {
  const unfinished = `${directory}.init`;
  rmSync(unfinished, { recursive: true, force: true });
  await (await PGlite.create(unfinished)).close();
  renameSync(unfinished, directory);
}

// By default PGlite never syncs to disk.
const settings = ["fsync=on", "wal_sync_method=fsync", "max_wal_size=128MB", "random_page_cost=1.1"];
const db = await PGlite.create(directory, {
  startParams: [
    ...PGlite.defaultStartParams.filter((flag) => flag !== "-F"),
    ...settings.flatMap((setting) => ["-c", setting]),
  ],
});
const files = (db as unknown as { Module: { NODEFS: { stream_ops: { fsync(stream: { nfd?: number }): number } } } })
  .Module.NODEFS;
let syncs = 0;
files.stream_ops.fsync = ({ nfd }) => {
  if (nfd !== undefined) fsyncSync(nfd);
  syncs++;
  return 0;
};

// The hook above leans on internals, so prove that a commit reaches it.
await db.exec("CHECKPOINT");
if (syncs === 0) throw new Error("The embedded database does not sync to disk.");

rmSync(socket, { force: true });
const server = new PGLiteSocketServer({ db, path: socket });
await server.start();
parentPort?.postMessage("ready");
parentPort?.once("message", async () => {
  await server.stop();
  await db.close();
  process.exit(0);
});
