import { setTimeout } from "node:timers/promises";
import picomatch from "picomatch";
import { InputError } from "@/lib/model/errors";
import { decodeText, parseJson } from "@/lib/model/text";
import { blocksOf, dig, type Json, textOf } from "@/lib/model/values";
import { type RemoteEntry, readWhole } from "./backend";
import { checkUrl, send } from "./outgoing";

export interface Organization {
  url: string;
  organization: string;
  token: string;
  include?: string[];
  exclude?: string[];
}

const MOST_HOPS = 10;
const REFUSALS: Record<number, string> = {
  401: "the token was not accepted",
  404: "it does not exist, has no state yet, or the token may not read it",
};

/** The token goes to the API's own host only: storage URLs carry their own secret. */
async function get(start: URL, { url: home, token }: Organization, what: string): Promise<Buffer> {
  let url = start;
  for (let hop = 0; hop < MOST_HOPS; hop++) {
    const isHome = url.origin === new URL(home).origin;
    const { statusCode, headers, body } = await send(url.href, {
      headers: isHome ? { authorization: `Bearer ${token}`, accept: "application/vnd.api+json" } : {},
    });
    if (statusCode === 200) return readWhole(body, what);
    await body.dump();
    if (statusCode === 429)
      await setTimeout(Math.min(Number(headers["x-ratelimit-reset"]) || 1, 10) * 1000 + Math.random() * 200);
    else if (statusCode >= 300 && statusCode < 400 && headers.location) url = new URL(String(headers.location), url);
    else throw new InputError(`${what}: ${REFUSALS[statusCode] ?? "the request failed"} (HTTP ${statusCode}).`);
  }
  throw new InputError(`${what}: the server went on throttling or redirecting.`);
}

/** The workspaces of an organization in HCP Terraform or Terraform Enterprise. */
export async function listWorkspaces(source: Organization): Promise<RemoteEntry[]> {
  const { organization, include, exclude } = source;
  const base = new URL("/api/v2/", checkUrl(source.url));
  const api = async (path: string, what: string): Promise<Json> =>
    parseJson(decodeText(await get(new URL(path, base), source, what)));
  const isWanted = picomatch(include?.length ? include : ["*"], { ignore: exclude });
  const entries: RemoteEntry[] = [];
  for (let page = 1; page > 0; ) {
    const answer = await api(
      `organizations/${encodeURIComponent(organization)}/workspaces?${new URLSearchParams({ "page[number]": String(page), "page[size]": "100" })}`,
      `The organization ${organization}`,
    );
    if (!Array.isArray(dig(answer, "data")))
      throw new InputError(`${base.host} did not answer with a list of workspaces.`);
    for (const workspace of blocksOf(dig(answer, "data"))) {
      const name = textOf(dig(workspace, "attributes", "name"));
      if (!name || !isWanted(name) || dig(workspace, "relationships", "current-state-version", "data") === null)
        continue;
      entries.push({
        location: `tfe://${organization}/${name}`,
        name: `${organization}/${name}`,
        locked: dig(workspace, "attributes", "locked") === true,
        async download(knownTag) {
          const version = dig(
            await api(
              `workspaces/${encodeURIComponent(String(workspace.id))}/current-state-version`,
              `The workspace ${name}`,
            ),
            "data",
          );
          const [tag, address] = [
            String(dig(version, "id")),
            textOf(dig(version, "attributes", "hosted-state-download-url")),
          ];
          if (tag === knownTag) return undefined;
          if (!address) throw new InputError(`The workspace ${name}: its state cannot be downloaded yet.`);
          return { bytes: await get(new URL(address, base), source, `The state of ${name}`), tag };
        },
      });
    }
    const next = Number(dig(answer, "meta", "pagination", "next-page"));
    page = next > page ? next : 0;
  }
  return entries;
}
