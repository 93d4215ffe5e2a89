// Reads each account that the states name, once. One that cannot be reached is a gap.

import pLimit from "p-limit";
import type { CollectRequest } from "@/lib/aws/collect";
import { byText, pick, unique } from "@/lib/base/collections";
import { isInputError, messageOf } from "@/lib/base/errors";
import { listed } from "@/lib/base/words";
import type { Inputs } from "@/lib/engine/estate";
import { sharesOf } from "@/lib/inputs/accounts";
import { regionsIn } from "@/lib/inputs/wanted";
import type { Inventory } from "@/lib/model/aws/inventory";
import type { Workspace } from "@/lib/model/terraform/inputs";
import type { Unread } from "@/lib/pipeline/combine";
import { unread } from "@/lib/pipeline/combine";
import type { Asking } from "@/lib/pipeline/read-live";
import { readLive } from "@/lib/pipeline/read-live";
import type { AwsOptions } from "../read-aws";
import { progressOfReading, readSavedIn, regionsAskedFor } from "../read-aws";

const ACCOUNTS_AT_ONCE = 4;

export interface AccountsRead {
  accounts: Omit<Inputs, "now">[];
  gaps: Unread[];
  notes: string[];
}

interface Reader {
  /** The account of the caller, or of the saved files. */
  home: string;
  /** Gives a sentence where the account is out of reach. */
  read(account: string, question: Asking): Promise<Inventory | string>;
}

function savedReader(directory: string, options: AwsOptions, all: Workspace[], notes: string[]): Reader {
  const { inventory, skipped } = readSavedIn(directory, regionsAskedFor(options), all);
  notes.push(...skipped);
  const named = unique(all.flatMap(({ state }) => state.resources.map(({ account }) => account)));
  const home = inventory.account ?? (named.length > 1 ? "" : (named[0] ?? ""));
  const whose = home ? `are of account ${home}` : "do not say which account they are of";
  return { home, read: async (account) => (account === home ? inventory : `The saved files ${whose}.`) };
}

async function liveReader(options: AwsOptions, all: Workspace[], notes: string[]): Promise<Reader> {
  const [{ connect }, { defaultRegion }] = await Promise.all([import("@/lib/aws/collect"), import("@/lib/aws/access")]);
  const { roleName, profile, externalId } = options;
  const access = pick(options, "profile", "roleArn", "externalId");
  const asked = regionsAskedFor(options);
  const anywhere = asked.length > 0 ? asked : unique([...regionsIn(all), await defaultRegion(profile)]);
  const own = { access, connection: await connect(access, anywhere) };
  const { account: home, arn } = own.connection;

  async function readWith(
    way: Pick<CollectRequest, "access" | "connection">,
    account: string,
    question: Asking,
  ): Promise<Inventory | string> {
    const named = asked.length > 0 ? asked : regionsIn(question.workspaces);
    const regions = named.length > 0 ? named : anywhere.slice(0, 1);
    const onProgress = progressOfReading(`account ${account}`);
    try {
      return await readLive({ ...question, ...way, regions, expectedAccount: account, onProgress, isAwaited: true });
    } catch (error) {
      if (!isInputError(error)) throw error;
      return messageOf(error);
    }
  }

  async function read(account: string, question: Asking): Promise<Inventory | string> {
    if (!roleName && account !== home)
      return `These credentials answer for account ${home}. Give --role-name NAME, a role that they can assume there.`;
    if (!roleName) return readWith(own, account, question);
    const roleArn = `arn:${arn.split(":")[1]}:iam::${account}:role/${roleName}`;
    const byRole = await readWith({ access: { profile, roleArn, externalId } }, account, question);
    if (typeof byRole !== "string" || account !== home) return byRole;
    // An organization's own account often lacks the role that all the others have.
    notes.push(`Account ${home} was read with your own credentials, since they cannot assume ${roleName} there.`);
    return readWith(own, account, question);
  }
  return { home, read };
}

export async function readAccounts(options: AwsOptions, question: Asking): Promise<AccountsRead> {
  const { workspaces: all } = question;
  const notes: string[] = [];
  if (all.every(({ state }) => state.resources.length === 0)) return { accounts: [], gaps: [], notes };
  const reader = options.awsJson
    ? savedReader(options.awsJson, options, all, notes)
    : await liveReader(options, all, notes);
  const { byAccount, unplaced } = sharesOf(all, reader.home);
  const gaps = unplaced.map(({ state, address }) =>
    unread("out-of-reach", address, `${state} is in several accounts, and does not say which this is in.`),
  );

  const shares = [...byAccount].sort(([a], [b]) => byText(a, b));
  const readings = await pLimit(ACCOUNTS_AT_ONCE).map(shares, async ([account, workspaces]) => ({
    account,
    workspaces,
    inventory: await reader.read(account, { ...question, workspaces }),
  }));
  const accounts = readings.flatMap(({ account, workspaces, inventory }) => {
    const names = new Set(workspaces.map(({ state }) => state.name));
    const producers = all.map(({ state }) => state).filter(({ name }) => !names.has(name));
    if (typeof inventory !== "string") return { ...question, workspaces, inventory, producers };
    gaps.push(
      unread(`account:${account}`, listed([...names]), `Account ${account} was not read. ${inventory}`, account),
    );
    return [];
  });
  return { accounts, gaps, notes };
}
