import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout } from "node:timers/promises";
import { setGlobalDispatcher } from "undici";
import { createAuth } from "@/lib/auth/auth";
import { InputError } from "@/lib/base/errors";
import { proxyAwareAgent } from "@/lib/base/proxy";
import { invite } from "@/lib/store/access/invitations";
import { hasUsers } from "@/lib/store/access/people";
import { IS_DEVELOPMENT, prepareHeaders } from "./headers";
import { PACKAGE_ROOT } from "./installation";
import { answerCommands } from "./maintenance";
import { startProcess } from "./process";
import { createRuntime } from "./runtime";
import { publicUrlOf, type Settings } from "./settings";

const UPLOAD_MS = 15 * 60_000;
const GRACE_MS = 10_000;

async function listen(server: Server, { FLEETDIFF_HOST: host, FLEETDIFF_PORT: port }: Settings): Promise<number> {
  try {
    await once(server.listen(port, host), "listening");
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new InputError(
      code === "EADDRINUSE"
        ? `Port ${port} is in use, perhaps by another fleetdiff. Choose another with --port.`
        : `Nothing can listen on ${host}:${port} (${code}).`,
    );
  }
}

async function startPages(hostname: string, port: number): Promise<RequestListener> {
  Object.assign(process.env, { NODE_ENV: IS_DEVELOPMENT ? "development" : "production", NEXT_TELEMETRY_DISABLED: "1" });
  const app = (await import("next")).default({ dev: IS_DEVELOPMENT, quiet: true, dir: PACKAGE_ROOT, hostname, port });
  await app.prepare();
  return app.getRequestHandler();
}

export async function serve(settings: Settings): Promise<void> {
  const server = createServer({ requestTimeout: UPLOAD_MS, keepAliveTimeout: 65_000 });
  // The port is taken first, since links need it. Requests wait until the rest is up.
  const port = await listen(server, settings);
  const publicUrl = publicUrlOf(settings, port);
  const ready = Promise.all([startProcess(settings, publicUrl), startPages(settings.FLEETDIFF_HOST, port)]).then(
    ([running, pages]) => {
      const { services, installation, worker, onError } = running;
      const {
        FLEETDIFF_OIDC_ISSUER: issuer,
        FLEETDIFF_OIDC_CLIENT_ID: clientId,
        FLEETDIFF_OIDC_CLIENT_SECRET: clientSecret,
        FLEETDIFF_OIDC_ROLE: role,
        FLEETDIFF_OIDC_GROUPS: groups,
        FLEETDIFF_OIDC_GROUPS_CLAIM: groupsClaim,
      } = settings;
      const oidc = issuer && clientId ? { issuer, clientId, clientSecret, role, groups, groupsClaim } : undefined;
      // Better Auth reaches the identity provider through the global fetch.
      if (oidc) setGlobalDispatcher(proxyAwareAgent());
      const auth = createAuth(services.store, {
        publicUrl,
        oidc,
        onWarning: (cause) => services.log.warn({ cause }, "sign-in failed"),
      });
      const runtime = createRuntime(
        { ...services, services, auth, hasOidc: oidc !== undefined, nudge: worker.nudge },
        onError,
      );
      Object.assign(globalThis, { [Symbol.for("fleetdiff")]: runtime });
      installation.lock?.answerWith(answerCommands(installation, publicUrl));
      return { ...running, pages };
    },
  );
  server.on("request", async (request, response) => {
    const { pages, services } = await ready;
    const started = performance.now();
    // The query is left out: a one-time link has its secret there.
    response.once("finish", () =>
      services.log.debug(
        {
          method: request.method,
          path: request.url?.split("?")[0],
          status: response.statusCode,
          ms: Math.round(performance.now() - started),
        },
        "request",
      ),
    );
    prepareHeaders(request, response, settings);
    pages(request, response);
  });

  const { services, endOnSignal } = await ready;
  endOnSignal(async () => {
    const idle = setInterval(() => server.closeIdleConnections(), 100);
    await Promise.race([once(server.close(), "close"), setTimeout(GRACE_MS)]);
    clearInterval(idle);
  });
  const setup = (await hasUsers(services.store))
    ? ""
    : `\nCreate the first admin with this one-time link:\n\n  ${publicUrl}/join?secret=${await invite(services.store, { kind: "setup", role: "admin" })}\n\n`;
  services.log.info({ url: publicUrl, port }, "listening");
  process.stderr.write(
    `fleetdiff is at ${publicUrl}, with its data in ${settings.DATABASE_URL ? "the database of DATABASE_URL" : settings.FLEETDIFF_DATA}\n${setup}`,
  );
}
