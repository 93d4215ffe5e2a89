import { InputError } from "@/lib/base/errors";
import { parseArn } from "@/lib/model/aws/arn";
import type { Access } from "./access";
import { connect } from "./collect";
import { describeFailure, errorCode } from "./failures";
import { genuineOnly } from "./genuine-answers";
import { OrganizationsClient, paginateListAccounts } from "./sdk/organizations";

export interface Organization {
  /** The account that was asked, which needs no role to be read. */
  caller: string;
  partition: string;
  members: { id: string; name: string }[];
}

export async function listOrganization(access: Access, region: string): Promise<Organization> {
  const { session, account, arn } = await connect(access, [region]);
  const members: Organization["members"] = [];
  try {
    for await (const page of paginateListAccounts(
      { client: genuineOnly(new OrganizationsClient(session(region))) },
      {},
    ))
      for (const { Id, Name, State, Status } of page.Accounts ?? [])
        if (Id && (State ?? Status) === "ACTIVE") members.push({ id: Id, name: Name ?? Id });
  } catch (error) {
    if (errorCode(error) === "AWSOrganizationsNotInUseException")
      throw new InputError(`The account ${account} is in no organization.`);
    throw new InputError(
      `${describeFailure(error, "organizations:ListAccounts").reason} Only the management account or a delegated administrator can list an organization.`,
    );
  }
  return { caller: account, partition: parseArn(arn)?.partition ?? "aws", members };
}
