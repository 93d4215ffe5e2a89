import type { z } from "zod";
import { viewerOf } from "@/lib/auth/auth";
import { readWhole } from "@/lib/backends/backend";
import { PERMISSION_MEANINGS, type Viewer } from "@/lib/model/access";
import { InputError, isInputError, NotFoundError, RefusedError } from "@/lib/model/errors";
import { describeIssues } from "@/lib/model/ignore-schema";
import { LIMITS } from "@/lib/model/limits";
import { plainText } from "@/lib/model/search";
import { decodeText, parseJson } from "@/lib/model/text";
import { type Json, someLeaf } from "@/lib/model/values";
import { beginAudit, endAudit } from "@/lib/store/audit";
import { outageOf } from "@/lib/store/database";
import { ping } from "@/lib/store/measures";
import type { Backend, Operation } from "./operation";
import { OPERATIONS } from "./operations";

const NOBODY: Viewer = { name: "nobody", permissions: [] };
/** Never written to the audit log. */
const SECRET_FIELDS = new Set(["password", "secret", "token", "url", "externalId"]);

const ROUTES = OPERATIONS.map((operation) => ({
  operation,
  pattern: new RegExp(`^${operation.route.replaceAll(".", "\\.").replace("{id}", "([\\w-]{1,64})")}$`),
}));

/** Browsers say where a request comes from. A client that says nothing is no browser, and has no one's cookie. */
function refuseCrossSite({ headers }: Request, publicUrl: string): void {
  const [site, origin] = [headers.get("sec-fetch-site"), headers.get("origin")];
  const isOwn = site
    ? site === "same-origin" || site === "none"
    : !origin || origin === new URL(publicUrl).origin || origin.replace(/^https?:\/\//, "") === headers.get("host");
  if (!isOwn) throw new RefusedError(403, "Requests from other sites are refused.");
}

function validated<T>(schema: z.ZodType<T> | undefined, value: Json): T | undefined {
  if (!schema) return undefined;
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new InputError(describeIssues(parsed.error));
  if (someLeaf(value, (leaf) => typeof leaf === "string" && /[\0\p{Surrogate}]/u.test(leaf)))
    throw new InputError("Text must be valid Unicode, without NUL characters.");
  return parsed.data;
}

async function jsonOf({ body }: Request): Promise<Json> {
  const text = body
    ? decodeText(await readWhole(body as unknown as AsyncIterable<Uint8Array>, "The request", LIMITS.requestBytes))
    : "";
  return text ? parseJson(text) : {};
}

async function admit(backend: Backend, request: Request, operation: Operation | undefined): Promise<Viewer> {
  if (operation?.permission === "open") return NOBODY;
  const viewer = await viewerOf(backend.auth, backend.store, request.headers);
  if (!viewer) throw new RefusedError(401, "Sign in, or send a valid API token as Authorization: Bearer.");
  if (operation && operation.permission !== "login" && !viewer.permissions.includes(operation.permission)) {
    if (request.method !== "GET")
      await beginAudit(backend.store, viewer.name, operation.summary, "Not permitted.", "refused");
    throw new RefusedError(
      403,
      `That needs the ${operation.permission} permission (${PERMISSION_MEANINGS[operation.permission]}).`,
    );
  }
  return viewer;
}

async function audited(
  backend: Backend,
  actor: string,
  action: string,
  given: object,
  work: () => Promise<unknown>,
): Promise<unknown> {
  const detail = JSON.stringify(given, (key, value) => (SECRET_FIELDS.has(key) && value ? "(hidden)" : value));
  const entry = await beginAudit(backend.store, actor, action, plainText(detail === "{}" ? "" : detail, 2000));
  let outcome: "done" | "refused" = "refused";
  try {
    const result = await work();
    outcome = "done";
    return result;
  } finally {
    // The change stands or falls without this: an entry left as started says so.
    await endAudit(backend.store, entry, outcome).catch(() => {});
    backend.nudge();
  }
}

async function answer(backend: Backend, request: Request): Promise<Response> {
  const url = new URL(request.url);
  const line = `${request.method === "HEAD" ? "GET" : request.method} ${url.pathname}`;
  const { operation, pattern } = ROUTES.find((route) => route.pattern.test(line)) ?? {};
  const isReading = line.startsWith("GET");
  if (!isReading) refuseCrossSite(request, backend.publicUrl);
  const viewer = await admit(backend, request, operation);
  if (!operation) throw new NotFoundError("There is no such route. /api/v1/openapi.json lists them.");

  const id = pattern?.exec(line)?.[1] ?? "";
  const query = validated(
    operation.query,
    Object.fromEntries([...url.searchParams].filter(([, value]) => value !== "")),
  );
  const body = operation.body && validated(operation.body, await jsonOf(request));
  const work = (): Promise<unknown> => operation.handle({ ...backend, request, viewer, id, query, body });
  // Open routes write their own entries, once past their rate limit.
  const isAudited = !isReading && !operation.readOnly && operation.permission !== "open";
  const result = await (isAudited
    ? audited(
        backend,
        viewer.name,
        operation.summary,
        { id: id || undefined, ...(query as object), ...(body as object) },
        work,
      )
    : work());
  return result instanceof Response ? result : Response.json(result ?? {});
}

export async function dispatch(
  backend: Backend,
  request: Request,
  onError: (error: unknown) => void,
): Promise<Response> {
  try {
    return await answer(backend, request);
  } catch (error) {
    if (error instanceof RefusedError)
      return Response.json({ error: error.message, ...error.details }, { status: error.status });
    if (isInputError(error))
      return Response.json(
        { error: error.message },
        { status: error.name === "NotFoundError" ? 404 : /larger than the limit/.test(error.message) ? 413 : 400 },
      );
    onError(error);
    // Better Auth hides the cause of a failed query, so the database is asked itself.
    const outage = outageOf(error) ?? (await ping(backend.store).then(() => undefined, outageOf));
    return outage
      ? Response.json({ error: outage }, { status: 503 })
      : Response.json({ error: "Something went wrong in fleetdiff. The server's log has the cause." }, { status: 500 });
  }
}
