// What brings events to fleetdiff: rules in each account and region send them to one bus, which fills the queue.

import { capitalised } from "@/lib/base/words";
import { heredoc, json, type PolicyFormat, PRINCIPAL } from "../policy";
import { PATTERNS } from "./patterns";

export const EVENT_PARTS = ["queue", "rules"] as const;
export type EventPart = (typeof EVENT_PARTS)[number];

const NAME = "fleetdiff-events";
const KEPT_SECONDS = 86_400;

const ORGANIZATION = "Id of the organization whose accounts may send events. Empty for this account alone";
const BUS = "ARN of the bus in front of the queue";

/** Only AWS itself can send an event with such a source. */
const FROM_AWS = { source: [{ prefix: "aws." }] };
const EVENT_BRIDGE = { Service: "events.amazonaws.com" };
const READING = ["sqs:DeleteMessage", "sqs:ReceiveMessage"];

const allowing = (...statements: object[]): object => ({
  Version: "2012-10-17",
  Statement: statements.map((statement) => ({ Effect: "Allow", ...statement })),
});

const queuePolicy = (Resource: unknown, rule: unknown, reader: unknown): object =>
  allowing(
    {
      Principal: EVENT_BRIDGE,
      Action: "sqs:SendMessage",
      Resource,
      Condition: { ArnEquals: { "aws:SourceArn": rule } },
    },
    { Principal: { AWS: reader }, Action: READING, Resource },
  );

const fromOrganization = (Resource: unknown, organization: unknown): object => ({
  Principal: "*",
  Action: "events:PutEvents",
  Resource,
  Condition: { StringEquals: { "aws:PrincipalOrgID": organization } },
});

const SENDER_TRUST = allowing({ Principal: EVENT_BRIDGE, Action: "sts:AssumeRole" });
const senderPolicy = (Resource: unknown): object => allowing({ Action: "events:PutEvents", Resource });

/** An expression, inside a Terraform string. */
const inString = (expression: string): string => `\${${expression}}`;

const queueAsTerraform = (): string => `variable "fleetdiff_queue_reader" {
  description = "${PRINCIPAL}"
  type        = string
}

variable "fleetdiff_organization_id" {
  description = "${ORGANIZATION}"
  type        = string
  default     = ""
}

resource "aws_sqs_queue" "fleetdiff" {
  name                      = "${NAME}"
  message_retention_seconds = ${KEPT_SECONDS}
  sqs_managed_sse_enabled   = true
}

resource "aws_sqs_queue_policy" "fleetdiff" {
  queue_url = aws_sqs_queue.fleetdiff.url
  policy    = ${heredoc(
    queuePolicy(
      inString("aws_sqs_queue.fleetdiff.arn"),
      inString("aws_cloudwatch_event_rule.fleetdiff_queue.arn"),
      inString("var.fleetdiff_queue_reader"),
    ),
  )}
}

resource "aws_cloudwatch_event_bus" "fleetdiff" {
  name = "${NAME}"
}

resource "aws_cloudwatch_event_bus_policy" "fleetdiff" {
  count          = var.fleetdiff_organization_id == "" ? 0 : 1
  event_bus_name = aws_cloudwatch_event_bus.fleetdiff.name
  policy         = ${heredoc(
    allowing({
      Sid: "Organization",
      ...fromOrganization(
        inString("aws_cloudwatch_event_bus.fleetdiff.arn"),
        inString("var.fleetdiff_organization_id"),
      ),
    }),
  )}
}

resource "aws_cloudwatch_event_rule" "fleetdiff_queue" {
  name           = "${NAME}"
  event_bus_name = aws_cloudwatch_event_bus.fleetdiff.name
  event_pattern  = ${heredoc(FROM_AWS)}
}

resource "aws_cloudwatch_event_target" "fleetdiff_queue" {
  rule           = aws_cloudwatch_event_rule.fleetdiff_queue.name
  event_bus_name = aws_cloudwatch_event_bus.fleetdiff.name
  arn            = aws_sqs_queue.fleetdiff.arn
}

output "fleetdiff_event_queue_url" {
  value = aws_sqs_queue.fleetdiff.url
}

output "fleetdiff_bus_arn" {
  value = aws_cloudwatch_event_bus.fleetdiff.arn
}
`;

const rulesAsTerraform = (): string => `variable "fleetdiff_bus_arn" {
  description = "${BUS}"
  type        = string
}

locals {
  fleetdiff_patterns = jsondecode(${heredoc(PATTERNS)}
  )
}

resource "aws_iam_role" "fleetdiff_events" {
  name_prefix        = "${NAME}-"
  assume_role_policy = ${heredoc(SENDER_TRUST)}
}

resource "aws_iam_role_policy" "fleetdiff_events" {
  name   = "${NAME}"
  role   = aws_iam_role.fleetdiff_events.id
  policy = ${heredoc(senderPolicy(inString("var.fleetdiff_bus_arn")))}
}

resource "aws_cloudwatch_event_rule" "fleetdiff" {
  for_each      = local.fleetdiff_patterns
  name          = "fleetdiff-${inString("each.key")}"
  event_pattern = jsonencode(each.value)
}

resource "aws_cloudwatch_event_target" "fleetdiff" {
  for_each = aws_cloudwatch_event_rule.fleetdiff
  rule     = each.value.name
  arn      = var.fleetdiff_bus_arn
  role_arn = aws_iam_role.fleetdiff_events.arn
}
`;

const arnOf = (resource: string): object => ({ "Fn::GetAtt": [resource, "Arn"] });

const queueAsCloudFormation = (): string =>
  json({
    AWSTemplateFormatVersion: "2010-09-09",
    Description: "The queue from which fleetdiff reads events.",
    Parameters: {
      Reader: { Type: "String", Description: PRINCIPAL },
      OrganizationId: { Type: "String", Description: ORGANIZATION, Default: "" },
    },
    Conditions: { HasOrganization: { "Fn::Not": [{ "Fn::Equals": [{ Ref: "OrganizationId" }, ""] }] } },
    Resources: {
      Queue: {
        Type: "AWS::SQS::Queue",
        Properties: { QueueName: NAME, MessageRetentionPeriod: KEPT_SECONDS, SqsManagedSseEnabled: true },
      },
      QueuePolicy: {
        Type: "AWS::SQS::QueuePolicy",
        Properties: {
          Queues: [{ Ref: "Queue" }],
          PolicyDocument: queuePolicy(arnOf("Queue"), arnOf("Rule"), { Ref: "Reader" }),
        },
      },
      Bus: { Type: "AWS::Events::EventBus", Properties: { Name: NAME } },
      BusPolicy: {
        Type: "AWS::Events::EventBusPolicy",
        Condition: "HasOrganization",
        Properties: {
          EventBusName: { "Fn::GetAtt": ["Bus", "Name"] },
          StatementId: "Organization",
          Statement: { Effect: "Allow", ...fromOrganization(arnOf("Bus"), { Ref: "OrganizationId" }) },
        },
      },
      Rule: {
        Type: "AWS::Events::Rule",
        Properties: {
          EventBusName: { "Fn::GetAtt": ["Bus", "Name"] },
          EventPattern: FROM_AWS,
          Targets: [{ Id: "queue", Arn: arnOf("Queue") }],
        },
      },
    },
    Outputs: { QueueUrl: { Value: { Ref: "Queue" } }, BusArn: { Value: arnOf("Bus") } },
  });

function rulesAsCloudFormation(): string {
  const Targets = [{ Id: "bus", Arn: { Ref: "BusArn" }, RoleArn: arnOf("Role") }];
  const rules = Object.entries(PATTERNS).map(([name, EventPattern]) => [
    capitalised(name),
    { Type: "AWS::Events::Rule", Properties: { Name: `fleetdiff-${name}`, EventPattern, Targets } },
  ]);
  return json({
    AWSTemplateFormatVersion: "2010-09-09",
    Description: "Sends this region's changes and failed launches to fleetdiff.",
    Parameters: { BusArn: { Type: "String", Description: BUS } },
    Resources: {
      Role: {
        Type: "AWS::IAM::Role",
        Properties: {
          AssumeRolePolicyDocument: SENDER_TRUST,
          Policies: [{ PolicyName: NAME, PolicyDocument: senderPolicy({ Ref: "BusArn" }) }],
        },
      },
      ...Object.fromEntries(rules),
    },
  });
}

const TEMPLATES: Record<EventPart, Record<PolicyFormat, () => string>> = {
  queue: {
    json: () => json(allowing({ Action: READING, Resource: `arn:*:sqs:*:*:${NAME}` })),
    terraform: queueAsTerraform,
    cloudformation: queueAsCloudFormation,
  },
  rules: { json: () => json(PATTERNS), terraform: rulesAsTerraform, cloudformation: rulesAsCloudFormation },
};

export const eventTemplateAs = (format: PolicyFormat, part: EventPart): string => TEMPLATES[part][format]();
