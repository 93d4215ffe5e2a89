import { type Agent, EnvHttpProxyAgent } from "undici";
import { InputError } from "./errors";

/** As in curl, a proxy that is named without a scheme speaks plain HTTP. */
function proxyIn(name: string): string | undefined {
  const given = process.env[name] || process.env[name.toUpperCase()];
  if (!given) return undefined;
  const address = given.includes("://") ? given : `http://${given}`;
  // The message leaves the value out, since it can hold a password.
  if (!URL.canParse(address))
    throw new InputError(`${name.toUpperCase()} is not an address such as http://proxy:3128.`);
  return address;
}

/** Connects directly, or through the proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY choose. */
export const proxyAwareAgent = (options: Agent.Options = {}): EnvHttpProxyAgent =>
  new EnvHttpProxyAgent({
    ...options,
    httpProxy: proxyIn("http_proxy") ?? "",
    httpsProxy: proxyIn("https_proxy") ?? "",
    // Proxies commonly allow CONNECT only to port 443, so plain HTTP is forwarded.
    proxyTunnel: false,
  });
