import { InputError } from "@/lib/base/errors";
import { plural } from "@/lib/base/words";
import type { Usage } from "@/lib/model/findings/usage";
import { usagesIn } from "@/lib/pipeline/uses";
import { printable } from "@/lib/reports/text";
import { EXIT } from "./exit-status";
import type { AwsOptions } from "./read-aws";
import { readAws, regionsAskedFor } from "./read-aws";

export interface UsesOptions extends AwsOptions {
  format: "text" | "json";
}

function inWords({ id, status, users, doubts }: Usage): string[] {
  const verdict = {
    "in-use": `in use by ${plural(users.length, "group or fleet", "groups or fleets")}`,
    unknown: "cannot tell",
    unused: "no group or fleet needs it",
  }[status];
  return [
    `${id}: ${verdict}`,
    ...users.map(
      ({ name, region, noun, through }) =>
        `  ${name}${region && ` (${region})`} needs this ${noun}${through ? `, through ${through}` : ""}`,
    ),
    ...doubts.map((doubt) => `  Not known: ${doubt}`),
  ];
}

export async function runUses(ids: string[], options: UsesOptions): Promise<number> {
  if (ids.some((id) => id.trim() === "")) throw new InputError("An id is empty. Is a variable unset?");
  const { inventory } = await readAws(options, regionsAskedFor(options), { workspaces: [], scope: "account" });
  const items = usagesIn(inventory, ids, new Date());
  const { account, regions } = inventory;
  const covered = `Looked at the Auto Scaling groups and spot fleets of ${account ? `account ${account}` : "the saved account"} in ${regions.filter(Boolean).join(", ") || "the saved region"}, and at nothing else.`;
  const text = [...items.flatMap(inWords), "", covered].map(printable).join("\n");
  process.stdout.write(
    `${options.format === "json" ? JSON.stringify({ version: 1, account, regions, items }, null, 2) : text}\n`,
  );
  if (items.some(({ status }) => status === "in-use")) return EXIT.findings;
  return items.some(({ status }) => status === "unknown") ? EXIT.incomplete : EXIT.inSync;
}
