import pLimit from "p-limit";
import { readWhole } from "@/lib/backends/backend";
import { evaluateAccount } from "@/lib/jobs/evaluate";
import type { Services } from "@/lib/jobs/services";
import { InputError, RefusedError } from "@/lib/model/errors";
import { LIMITS, refuseOversize } from "@/lib/model/limits";

/** Files are held in memory and never on disk, so only so many at a time. */
const uploads = pLimit(3);
const MOST_WAITING = 100;

export async function withUpload<T>(request: Request, what: string, use: (bytes: Buffer) => Promise<T>): Promise<T> {
  refuseOversize(Number(request.headers.get("content-length")), LIMITS.fileBytes, what);
  if (uploads.pendingCount >= MOST_WAITING)
    throw new RefusedError(429, "Too many uploads are waiting. Try again in a moment.");
  return uploads(async () => {
    const chunks = (request.body ?? []) as unknown as AsyncIterable<Uint8Array>;
    return use(
      await readWhole(chunks, what).catch((error: unknown) =>
        Promise.reject(
          error instanceof InputError ? error : new InputError(`${what} did not arrive whole. Nothing was stored.`),
        ),
      ),
    );
  });
}

export async function filesIn(request: Request, bytes: Buffer): Promise<{ name: string; bytes: Uint8Array }[]> {
  const form = await new Response(bytes as BodyInit, { headers: request.headers }).formData().catch(() => {
    throw new InputError("Send the files as multipart/form-data.");
  });
  const files = [...form.values()].filter((value) => typeof value !== "string");
  return Promise.all(files.map(async (file) => ({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) })));
}

/** So that the findings are there when the answer is. What was stored stands either way: the worker would catch up. */
export async function evaluateNow(services: Services, accounts: string[]): Promise<void> {
  await Promise.allSettled(accounts.map((account) => evaluateAccount(services, account)));
}
