import { listed } from "@/lib/base/words";
import { keyDetails } from "@/lib/catalog/listings/key-details";
import { keyGrants } from "@/lib/catalog/listings/key-grants";
import { keyPolicies } from "@/lib/catalog/listings/key-policies";
import { lastSegment } from "@/lib/model/aws/arn";
import { unlessPlanMayEndIt } from "../../launch/facts";
import type { Answer, Asker } from "../../launch/key-access";
import { mayDo } from "../../launch/key-access";
import type { Launching, LaunchVerdict } from "../../launch/launch-rule";
import { launchRule, notMade, PASSED, unlessGone } from "../../launch/launch-rule";
import type { KeyUse } from "../../launch/volumes";
import { judgeKeys } from "../../launch/volumes";

const NEEDED = ["CreateGrant", "Decrypt", "GenerateDataKeyWithoutPlaintext"];
/** AWS's guide asks for these too, though launches are known to work without. */
const ADVISED = ["Encrypt", "ReEncryptFrom", "ReEncryptTo", "DescribeKey"];

function judgeAccess(
  id: string,
  { at, device }: KeyUse,
  [role = "", ...helpers]: string[],
  launching: Launching,
): LaunchVerdict {
  const { aws } = launching;
  const policy = aws.find(keyPolicies, id);
  if (policy.status !== "found") return unlessGone(policy);
  const { Statements } = policy.item;
  if (!Statements) return notMade(`The policy of the key ${id} cannot be parsed.`);
  const asker = (name: string): Asker => ({ role: name, account: aws.account, region: aws.region });
  if (mayDo(Statements, [], [...NEEDED, ...ADVISED], asker(role)) === "yes") return PASSED;

  const grants = aws.where(keyGrants, "KeyId", id);
  const unlisted = aws.absence(keyGrants, id);
  const may = (name: string, actions: string[]): Answer => mayDo(Statements, grants, actions, asker(name));
  const lacking = (actions: string[]): string =>
    listed(
      actions.filter((action) => may(role, [action]) === "no"),
      10,
    );
  const name = lastSegment(role);
  const fault = {
    at,
    value: id,
    fix: `Allow ${name} kms:Encrypt, Decrypt, ReEncrypt*, GenerateDataKey*, DescribeKey and CreateGrant in the key's policy, or give it a grant for them.`,
  };
  const answer = may(role, NEEDED);
  if (answer === "yes") {
    const isShort = unlisted.status === "gone" && may(role, ADVISED) === "no";
    return isShort
      ? {
          ...fault,
          isWarning: true,
          problem: `${name} lacks ${lacking(ADVISED)} on the KMS key ${id}, which AWS's guide asks for.`,
        }
      : PASSED;
  }
  if (unlisted.status === "unread") return unlisted;
  if (answer === "maybe")
    return notMade(`Whether ${name} may use the key ${id} depends on a condition that cannot be evaluated from here.`);
  return unlessPlanMayEndIt(launching, {
    ...fault,
    isWarning: helpers.some((helper) => may(helper, NEEDED) !== "no"),
    problem: `${name} may not use the KMS key ${id}, which ${device} needs: it lacks ${lacking(NEEDED)}.`,
  });
}

export const keyAccessDenied = launchRule({
  name: "key-access-denied",
  severity: "critical",
  meaning: "Neither the policy nor a grant of a volume's KMS key lets the launching role use it.",
  title: "The launching role may use each KMS key",
  judge(settings, launching) {
    const launchers = settings.launchingRoles?.value;
    if (!launchers) return undefined;
    return judgeKeys(settings, launching, ({ status, id }, use) => {
      if (status === "gone" || use.isOnlyOfSnapshot) return undefined;
      const key = launching.aws.find(keyDetails, id);
      if (key.status !== "found") return unlessGone(key);
      return key.item.KeyManager === "AWS" ? PASSED : judgeAccess(id, use, launchers, launching);
    });
  },
});
