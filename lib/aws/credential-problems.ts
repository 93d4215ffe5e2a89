import { parseKnownFiles } from "@smithy/core/config";
import { networkCause } from "@/lib/base/network-errors";
import { listed, shellQuoted } from "@/lib/base/words";

type Profiles = Awaited<ReturnType<typeof parseKnownFiles>>;

/** The profile, and those that it takes its credentials from. */
function chainFrom(name: string, profiles: Profiles): string[] {
  const chain = [name];
  for (let next = profiles[name]?.source_profile; next && !chain.includes(next); next = profiles[next]?.source_profile)
    chain.push(next);
  return chain;
}

const asArgument = (name: string): string => (/^[\w.@+-]+$/.test(name) ? name : shellQuoted(name));

/** The SDK says "no credentials" whatever went wrong. The profile's own settings tell the cause and the cure. */
export async function credentialProblem(error: unknown, given: string | undefined): Promise<string> {
  const profiles = await parseKnownFiles({ ignoreCache: true });
  const named = given ?? process.env.AWS_PROFILE;
  const name = named || "default";
  if (!named && !profiles[name])
    return "no AWS credentials were found. Set AWS_PROFILE, or give keys or a role as for the AWS CLI";
  const chain = chainFrom(name, profiles);
  const absent = chain.find((each) => !profiles[each]);
  if (absent) {
    const known = Object.keys(profiles).filter((each) => !/^(sso-session|services)\./.test(each));
    return `there is no AWS profile named ${absent}. ${known.length > 0 ? `The AWS config has ${listed(known.sort(), 8)}` : "Make it with aws configure"}`;
  }
  const unreachable = networkCause(error);
  if (unreachable) return `the AWS profile ${name} could not reach its source of credentials: ${unreachable}`;
  if (chain.some((each) => profiles[each]?.mfa_serial))
    return `the AWS profile ${name} needs an MFA code, and fleetdiff cannot ask for one. Run eval "$(aws configure export-credentials --profile ${asArgument(name)} --format env)", and then name no profile`;
  const sso = chain.find((each) => profiles[each]?.sso_session || profiles[each]?.sso_start_url);
  if (sso)
    return `the single sign-on of the AWS profile ${sso} has expired, or gives no access to its role. Run aws sso login --profile ${asArgument(sso)}`;
  return `the AWS profile ${name} gave no credentials. See why with aws sts get-caller-identity --profile ${asArgument(name)}`;
}
