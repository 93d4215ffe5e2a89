export class ApiError extends Error {
  constructor(
    message: string,
    readonly answer: object = {},
    readonly status?: number,
  ) {
    super(message);
  }
}

/** Pages change things through the same API as everyone else. A file or a form is sent as it is. */
export async function api<T = unknown>(route: string, body?: unknown, signal?: AbortSignal): Promise<T> {
  const [method, path = ""] = route.split(" ");
  const isRaw = body === undefined || body instanceof Blob || body instanceof FormData;
  const response = await fetch(path.startsWith("/api/") ? path : `/api/v1${path}`, {
    method,
    signal,
    ...(isRaw ? { body } : { body: JSON.stringify(body), headers: { "content-type": "application/json" } }),
  }).catch(() => {
    throw new ApiError("The server could not be reached.");
  });
  const { ok, status } = response;
  const answer = await response.json().catch(() => undefined);
  // A proxy's own page is a failure, whatever its status.
  if (ok && answer) return answer as T;
  throw new ApiError(answer?.error ?? `The server, or a proxy before it, answered HTTP ${status}.`, answer, status);
}
