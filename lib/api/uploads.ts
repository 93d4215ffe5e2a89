import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { Busboy } from "@fastify/busboy";
import pLimit from "p-limit";
import { InputError, isInputError, RefusedError } from "@/lib/base/errors";
import { LIMITS, refuseOversize, tooMany } from "@/lib/base/limits";
import { atPace, FILE_PACE, readWhole, TooSlowError, upTo } from "@/lib/base/transfers";

/** Files are held in memory and never on disk, so only so many at a time. */
const uploads = pLimit(3);
const MOST_WAITING = 100;
/** An upload takes one of the places only once this much has come, so one that stalls at its start holds up nobody. */
const HEAD_BYTES = 1024 * 1024;

type Chunks = AsyncIterable<Uint8Array>;

export async function* bodyOf({ body }: Request, what: string): AsyncGenerator<Uint8Array> {
  if (!body) return;
  try {
    yield* atPace(body as unknown as Chunks, FILE_PACE);
  } catch (error) {
    if (error instanceof TooSlowError)
      throw new RefusedError(408, `${what} stalled, or arrived too slowly. Nothing was stored.`);
    throw new InputError(`${what} did not arrive whole. Nothing was stored.`);
  }
}

async function inTurn<T>(request: Request, what: string, use: (chunks: Chunks) => Promise<T>): Promise<T> {
  refuseOversize(Number(request.headers.get("content-length")), LIMITS.fileBytes, what);
  const rest = upTo(bodyOf(request, what), what, LIMITS.fileBytes);
  const head: Uint8Array[] = [];
  for (let length = 0; length < HEAD_BYTES; ) {
    const { done, value } = await rest.next();
    if (done) break;
    head.push(value);
    length += value.length;
  }
  if (uploads.pendingCount >= MOST_WAITING)
    throw new RefusedError(429, "Too many uploads are waiting. Try again in a moment.");
  async function* whole(): Chunks {
    yield* head;
    yield* rest;
  }
  return uploads(use, whole());
}

export const withUpload = <T>(request: Request, what: string, use: (bytes: Buffer) => Promise<T>): Promise<T> =>
  inTurn(request, what, async (chunks) => use(await readWhole(chunks, what)));

type FormFile = { name: string; bytes: Uint8Array };

async function filesIn(contentType: string, chunks: Chunks): Promise<FormFile[]> {
  const files: Promise<FormFile>[] = [];
  const form = new Busboy({ headers: { "content-type": contentType }, limits: { parts: LIMITS.awsFiles } });
  form.on("file", (_field, content, name) => {
    const file = buffer(content).then((bytes) => ({ name, bytes }));
    // A form that breaks off fails as a whole, below.
    file.catch(() => {});
    files.push(file);
  });
  form.on("partsLimit", () => form.destroy(tooMany(LIMITS.awsFiles, "AWS files")));
  await pipeline(Readable.from(chunks), form);
  return Promise.all(files);
}

export const withForm = <T>(request: Request, use: (files: FormFile[]) => Promise<T>): Promise<T> =>
  inTurn(request, "The upload", async (chunks) => {
    const files = await filesIn(request.headers.get("content-type") ?? "", chunks).catch((error: unknown) => {
      throw isInputError(error) ? error : new InputError("Send the files as multipart/form-data.");
    });
    return use(files);
  });
