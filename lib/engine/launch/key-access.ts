// Whether a key's policy and grants let a role do something.

import type { Attributes } from "@/lib/base/values";
import { dig, recordOf } from "@/lib/base/values";
import { coversAction, matchesWildcards, stringsIn } from "@/lib/catalog/iam-policy";
import type { Grant } from "@/lib/catalog/listings/key-grants";
import { iamId } from "@/lib/catalog/listings/roles";
import { parseArn } from "@/lib/model/aws/arn";

/** `maybe`: it depends on something that fleetdiff cannot evaluate. */
export type Answer = "yes" | "no" | "maybe";

export interface Asker {
  /** An ARN, or the name of a service-linked role. */
  role: string;
  account?: string;
  region: string;
}

const isServiceLinked = (role: string): boolean => /(^|\/)AWSServiceRoleFor/.test(role);

function isRole(written: string, { role, account }: Asker): boolean {
  const arn = parseArn(written);
  return (
    Boolean(arn?.resource.startsWith("role/")) &&
    iamId(written) === iamId(role) &&
    (!account || arn?.account === account)
  );
}

const all = (answers: Answer[]): Answer =>
  answers.includes("no") ? "no" : answers.includes("maybe") ? "maybe" : "yes";
const any = (answers: Answer[]): Answer =>
  answers.includes("yes") ? "yes" : answers.includes("maybe") ? "maybe" : "no";
const answer = (holds: boolean): Answer => (holds ? "yes" : "no");

function namesPrincipal({ Principal, NotPrincipal, Effect }: Attributes, asker: Asker): Answer {
  if (NotPrincipal) return "maybe";
  const principals = stringsIn(Principal === "*" ? Principal : dig(Principal, "AWS"));
  if (principals.some((each) => each === "*" || isRole(each, asker))) return "yes";
  const namesAccount = principals.some((each) => each === asker.account || each.endsWith(`:${asker.account}:root`));
  if (!namesAccount) return "no";
  // The account only defers to IAM, where service-linked roles have no right to a customer's keys.
  return Effect === "Allow" && isServiceLinked(asker.role) ? "no" : "maybe";
}

/** The value that a launch has for a condition key, where it is certain. */
function valueOfKey(key: string, { role, account, region }: Asker): string | undefined {
  if (/^(kms:CallerAccount|aws:PrincipalAccount)$/i.test(key)) return account;
  if (/^kms:ViaService$/i.test(key)) return region ? `ec2.${region}.amazonaws.com` : undefined;
  if (/^kms:GrantIsForAWSResource$/i.test(key)) return "true";
  return /^aws:PrincipalArn$/i.test(key) && role.startsWith("arn:") ? role : undefined;
}

function conditionHolds(operator: string, key: string, wanted: string[], asker: Asker): Answer {
  const actual = valueOfKey(key, asker);
  const [, family, negated] = /^(String|Arn|Bool)(Not)?(?:Equals|Like)?(?:IfExists)?$/.exec(operator) ?? [];
  if (actual === undefined || !family || wanted.some((each) => each.includes("${"))) return "maybe";
  const takesWildcards = family === "Arn" || operator.includes("Like");
  const matches = wanted.some((each) => (takesWildcards ? matchesWildcards(each, actual) : each === actual));
  // Auto Scaling calls KMS itself as well as through EC2, so another service in the condition does not settle it.
  if (
    !matches &&
    /ViaService/i.test(key) &&
    wanted.some((each) => /^(ec2|autoscaling)\./.test(each) && each.includes(asker.region))
  )
    return "maybe";
  return answer(matches !== Boolean(negated));
}

function applies(statement: Attributes, action: string, asker: Asker): Answer {
  const conditions = Object.entries(recordOf(statement.Condition)).flatMap(([operator, tests]) =>
    Object.entries(recordOf(tests)).map(([key, wanted]) => conditionHolds(operator, key, stringsIn(wanted), asker)),
  );
  const covers: Answer = statement.NotAction ? "maybe" : answer(coversAction(statement, `kms:${action}`));
  return all([namesPrincipal(statement, asker), covers, ...conditions]);
}

export function policyAnswers(
  statements: Attributes[],
  action: string,
  asker: Asker,
): { allows: Answer; denies: Answer } {
  const by = (effect: string): Answer =>
    any(statements.filter(({ Effect }) => Effect === effect).map((each) => applies(each, action, asker)));
  return { allows: by("Allow"), denies: by("Deny") };
}

/** A Deny beats both the policy and the grants. */
export function mayDo(statements: Attributes[], grants: Grant[], actions: string[], asker: Asker): Answer {
  const answers = actions.map((action): Answer => {
    const { allows, denies } = policyAnswers(statements, action, asker);
    const granting = grants.filter(
      (grant) => isRole(grant.GranteePrincipal ?? "", asker) && grant.Operations?.includes(action),
    );
    const allowed = any([allows, ...granting.map((grant): Answer => (grant.IsConstrained ? "maybe" : "yes"))]);
    return all([allowed, denies === "maybe" ? "maybe" : answer(denies === "no")]);
  });
  return all(answers);
}
