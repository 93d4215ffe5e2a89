import { lookup } from "node:dns/promises";
import ipaddr from "ipaddr.js";
import { Agent, type Dispatcher, request } from "undici";
import { InputError } from "@/lib/model/errors";

const REFUSED_RANGES = new Set(["linkLocal", "unspecified", "multicast", "broadcast"]);
// Metadata services outside the link-local range.
const REFUSED_NETWORKS = ["fd00:ec2::/32", "64:ff9b::a9fe:0/112", "100.100.100.200/32"].map(ipaddr.parseCIDR);

/** Private and loopback addresses are allowed: a self-hosted tool talks to self-hosted receivers. */
export function isRefusedAddress(address: string): boolean {
  const parsed = ipaddr.process(address);
  return (
    REFUSED_RANGES.has(parsed.range()) ||
    REFUSED_NETWORKS.some(([network, bits]) => network.kind() === parsed.kind() && parsed.match(network, bits))
  );
}

const refusal = (host: string): InputError =>
  new InputError(`${host} is a link-local or metadata address, and fleetdiff sends nothing there.`);

/** What can be told without a lookup, when an address is saved. */
export function checkHost(hostname: string): string {
  const host = hostname.replace(/^\[|\]$/g, "");
  if (ipaddr.isValid(host) && isRefusedAddress(host)) throw refusal(host);
  return host;
}

export function checkUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new InputError("The address must start with https:// or http://.");
  checkHost(url.hostname);
  return url;
}

export async function allowedAddresses(
  hostname: string,
  resolve = (host: string) => lookup(host, { all: true }),
): Promise<{ address: string; family: number }[]> {
  const found = await resolve(checkHost(hostname));
  if (found.some(({ address }) => isRefusedAddress(address))) throw refusal(hostname);
  return found;
}

// The address that was checked is the one connected to, so a name cannot change its answer in between.
const dispatcher = new Agent({
  headersTimeout: 15_000,
  bodyTimeout: 30_000,
  connect: {
    autoSelectFamily: true,
    lookup: (hostname, _options, done) =>
      void allowedAddresses(hostname).then(
        (found) => done(null, found),
        (error) => done(error, []),
      ),
  },
});

/** Follows no redirect. Errors name only the host, since a path can be a secret. */
export async function send(
  address: string,
  options: { method?: "GET" | "POST"; headers?: Record<string, string>; body?: string; headersTimeout?: number },
): Promise<Dispatcher.ResponseData> {
  const url = checkUrl(address);
  try {
    return await request(url, { ...options, dispatcher });
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError(`${url.host} could not be reached (${(error as NodeJS.ErrnoException).code ?? "no answer"}).`);
  }
}
