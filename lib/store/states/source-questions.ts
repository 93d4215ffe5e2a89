import { listed } from "@/lib/base/words";
import type { PreparedState } from "@/lib/model/installation/records";
import type { Tx } from "../database/database";
import type { Source } from "../generated/client";

export interface Question {
  kind:
    | "older-serial"
    | "same-serial"
    | "other-lineage"
    | "same-lineage"
    | "unknown-account"
    | "needs-account"
    | "other-state";
  message: string;
  /** The source that it probably belongs to. */
  source?: string;
}

/** Why a state might not be what its sender thinks. */
export async function questionsAbout(
  tx: Tx,
  state: PreparedState,
  name: string,
  source: Source | null,
): Promise<Question[]> {
  const questions: Question[] = [];
  const { serial, lineage } = state;
  if (!source) {
    const twin =
      lineage && (await tx.source.findFirst({ where: { lineage, removedAt: null, kind: { not: "sample" } } }));
    if (twin)
      questions.push({
        kind: "same-lineage",
        source: twin.name,
        message: `It has the lineage of ${twin.name}, so it may be a copy of that state.`,
      });
  } else if (lineage && source.lineage && lineage !== source.lineage) {
    questions.push({
      kind: "other-lineage",
      message: `It has another lineage than the stored ${name}, so it is probably another state with the same file name.`,
    });
  } else if (serial !== undefined && source.serial !== null && serial <= source.serial) {
    const isOlder = serial < source.serial;
    questions.push({
      kind: isOlder ? "older-serial" : "same-serial",
      message: isOlder
        ? `Its serial is ${serial}, older than the ${source.serial} that is stored for ${name}.`
        : `It has the stored serial, ${serial}, but other content.`,
    });
  }
  const known = await tx.account.findMany({
    where: { id: { in: state.accounts }, removedAt: null },
    select: { id: true },
  });
  const strangers = state.accounts.filter(
    (account) => !known.some(({ id }) => id === account) && !source?.accounts.includes(account),
  );
  if (strangers.length > 0)
    questions.push({
      kind: "unknown-account",
      message: `It holds resources of account ${listed(strangers)}, which is not set up. They are not checked until it is.`,
    });
  return questions;
}
