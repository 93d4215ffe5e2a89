import { textOf } from "@/lib/base/values";
import { listed, shellQuoted } from "@/lib/base/words";
import { RESOURCE_TYPES } from "@/lib/catalog/types";
import { LISTINGS } from "@/lib/model/aws/inventory";
import { type Examined, usersOf } from "../context";
import { type Draft, notRead, nounOf, titleOf } from "../draft";

function missing({ context, subject }: Examined): Draft {
  const { action } = LISTINGS[RESOURCE_TYPES[subject.type].listing];
  const ended = subject.live?.ended;
  return {
    rule: "resource-missing",
    holder: subject,
    summary: ended
      ? `${titleOf(subject)} is in the state, but ${ended}.`
      : `${titleOf(subject)} is in the state, and gone from AWS.`,
    evidence: [ended ? "AWS goes on listing it for a while." : `A whole listing (${action}) does not have it.`],
    values: { state: subject.awsId },
    fix: "Run terraform apply to create it again. If it was removed on purpose, delete it from the configuration and from the state.",
    snippet: `terraform state rm ${shellQuoted(subject.address)}`,
    affects: usersOf(context, subject).map(({ user }) => user.name),
    cause: `gone ${subject.key}`,
  };
}

function oddities({ context, subject }: Examined): Draft[] {
  const { stored, live, workspace } = subject;
  if (!stored || !live) return [];
  if (stored.deposed)
    return [
      {
        rule: "deposed-left-over",
        holder: subject,
        summary: `${titleOf(subject)} is the old half of a replacement that did not finish.`,
        fix: "The next terraform apply deletes it.",
      },
    ];
  const drafts: Draft[] = [];
  const others = (context.byKey.get(subject.key) ?? []).filter(
    (other) => other !== subject && other.stored && !other.stored.deposed,
  );
  if (others.length > 0) {
    const claims = others.map((other) =>
      other.workspace === workspace ? other.address : `${other.address} in ${other.workspace?.state.name}`,
    );
    drafts.push({
      rule: "claimed-twice",
      holder: subject,
      summary: `${titleOf(subject)} is also managed by ${listed(claims)}. Each apply can undo the other's.`,
      fix: "Keep it in one state, and take it out of the other with a removed block.",
    });
  }
  const [was, is] = [textOf(stored.attributes.unique_id), textOf(live.item.InstanceProfileId)];
  if (was && is && was !== is)
    drafts.push({
      rule: "profile-recreated",
      holder: subject,
      summary: `${titleOf(subject)} was deleted and made again. Instances launched before that have no credentials until they are replaced.`,
      values: { state: was, aws: is },
    });
  return drafts;
}

/** Whether what a state holds is there at all. */
export function presence(examined: Examined): Draft[] {
  const { subject } = examined;
  const found = subject.presence;
  if (found.status === "found") return oddities(examined);
  if (subject.stored?.deposed) return [];
  if (found.status === "unread") return [notRead(subject, found, titleOf(subject))];
  if (found.status === "out-of-reach")
    return [
      {
        rule: "out-of-reach",
        holder: subject,
        summary: `This ${nounOf(subject)} was not checked. ${found.reason}`,
        fix: "Check the state against the account and region that it belongs to.",
        cause: found.reason,
      },
    ];
  return found.status === "gone" && subject.stored ? [missing(examined)] : [];
}
