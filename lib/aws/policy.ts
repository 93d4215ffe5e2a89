import { unique } from "@/lib/model/collections";
import { LISTING_KINDS, LISTINGS } from "@/lib/model/inventory";

/** Fleet members are read from their tags; only saved CLI output has that call. */
const LISTING_ACTIONS = unique(
  LISTING_KINDS.filter((kind) => kind !== "fleetInstances").map((kind) => LISTINGS[kind].action),
);

export const POLICY_FORMATS = ["json", "terraform", "cloudformation"] as const;
export type PolicyFormat = (typeof POLICY_FORMATS)[number];

/** Parameters can hold secrets, so only AWS's public ones, which name images, are allowed. */
export const readOnlyPolicy = () => ({
  Version: "2012-10-17",
  Statement: [
    {
      Sid: "ReadFleets",
      Effect: "Allow",
      Action: [
        ...LISTING_ACTIONS.filter((action) => action !== LISTINGS.imageAliases.action),
        "ec2:DescribeRegions",
        "cloudtrail:LookupEvents",
      ].sort(),
      Resource: "*",
    },
    {
      Sid: "ReadPublicImageParameters",
      Effect: "Allow",
      Action: [LISTINGS.imageAliases.action],
      Resource: "arn:*:ssm:*::parameter/aws/service/*",
    },
  ],
});

const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

const trustPolicy = (principal: unknown, externalId: unknown): object => ({
  Version: "2012-10-17",
  Statement: [
    {
      Effect: "Allow",
      Action: "sts:AssumeRole",
      Principal: { AWS: principal },
      Condition: { StringEquals: { "sts:ExternalId": externalId } },
    },
  ],
});

const ROLE_NAME = "fleetdiff-read-only";
const PRINCIPAL = "ARN of the role or user that fleetdiff runs as";
const heredoc = (policy: object): string => `<<-POLICY\n${json(policy).replace(/^(?=.)/gm, "    ")}  POLICY`;

const terraform = (): string => `variable "fleetdiff_principal" {
  description = "${PRINCIPAL}"
  type        = string
}

variable "fleetdiff_external_id" {
  type = string
}

resource "aws_iam_role" "fleetdiff" {
  name               = "${ROLE_NAME}"
  assume_role_policy = ${heredoc(trustPolicy("${var.fleetdiff_principal}", "${var.fleetdiff_external_id}"))}
}

resource "aws_iam_role_policy" "fleetdiff" {
  name   = "${ROLE_NAME}"
  role   = aws_iam_role.fleetdiff.id
  policy = ${heredoc(readOnlyPolicy())}
}
`;

const cloudFormation = (): string =>
  json({
    AWSTemplateFormatVersion: "2010-09-09",
    Description: "Lets fleetdiff read this account's fleets.",
    Parameters: { Principal: { Type: "String", Description: PRINCIPAL }, ExternalId: { Type: "String", MinLength: 2 } },
    Resources: {
      Role: {
        Type: "AWS::IAM::Role",
        Properties: {
          RoleName: ROLE_NAME,
          AssumeRolePolicyDocument: trustPolicy({ Ref: "Principal" }, { Ref: "ExternalId" }),
          Policies: [{ PolicyName: ROLE_NAME, PolicyDocument: readOnlyPolicy() }],
        },
      },
    },
    Outputs: { RoleArn: { Value: { "Fn::GetAtt": ["Role", "Arn"] } } },
  });

export const policyAs = (format: PolicyFormat): string =>
  ({ json: () => json(readOnlyPolicy()), terraform, cloudformation: cloudFormation })[format]();
