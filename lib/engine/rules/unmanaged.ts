import { textOf } from "@/lib/base/values";
import { listed, utcMinute } from "@/lib/base/words";
import { RESOURCE_TYPES } from "@/lib/catalog/types";
import { importSnippet } from "@/lib/diff/hcl";
import { LISTINGS } from "@/lib/model/aws/inventory";
import { JUDGED_TYPES } from "@/lib/model/terraform";
import { type Context, type Examined, launches, usersOf } from "../context";
import { type Draft, notRead, titleOf } from "../draft";
import { ownerOf } from "../owners";
import type { Subject } from "../subject";

// Teams often keep IAM elsewhere.
const canBeUnmanaged = (type: string): boolean => type !== "aws_iam_instance_profile";

export const isUnclaimed = (context: Context, subject: Subject): boolean =>
  !subject.workspace && canBeUnmanaged(subject.type) && !ownerOf(context, subject);

export function unmanaged({ context, subject, aws }: Examined): Draft[] {
  if (context.scope !== "account" || context.group || !isUnclaimed(context, subject)) return [];
  const groups = context.world.absence("groups", subject.region);
  // Its owner may show only on a group that was not listed.
  if (!launches(subject) && groups.status === "unread") return [notRead(subject, groups, `Who owns ${subject.name}`)];
  const users = usersOf(context, subject).map(({ user }) => user.name);
  const created = Date.parse(textOf(subject.live?.item.CreatedTime ?? subject.live?.item.CreateTime) ?? "");
  return [
    {
      rule: "resource-unmanaged",
      holder: subject,
      severity: launches(subject) || users.length > 0 ? "medium" : "low",
      summary: `${titleOf(subject)} is in no Terraform state.`,
      evidence: [
        ...(created ? [`It was created on ${utcMinute(new Date(created))}.`] : []),
        ...(launches(subject)
          ? []
          : [users.length > 0 ? `It is used by ${listed(users.sort())}.` : "No group or fleet uses it."]),
      ],
      values: { aws: subject.awsId },
      fix: "Import it into Terraform, or delete it if nothing needs it.",
      snippet: importSnippet(
        subject.type,
        subject.name,
        subject.address,
        RESOURCE_TYPES[subject.type].fields,
        aws ?? {},
      ),
      affects: users,
    },
  ];
}

/** A listing that was not read hides what no state claims, so the account cannot be called whole. */
export function unlisted(context: Context): Draft[] {
  if (context.scope !== "account" || context.group) return [];
  return context.inventory.regions.flatMap((region) =>
    JUDGED_TYPES.filter(canBeUnmanaged).flatMap((type) => {
      const kind = RESOURCE_TYPES[type].listing;
      const listing = context.world.absence(kind, region);
      const { noun } = LISTINGS[kind];
      const holder = { type: "listing", key: `${region}/listing/${kind}`, address: noun, name: noun, region };
      return listing.status === "unread"
        ? [notRead(holder, listing, `Whether ${region || "the region"} has unmanaged ${noun}`)]
        : [];
    }),
  );
}
