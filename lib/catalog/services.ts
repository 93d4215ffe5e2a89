// The build keeps of each client only the commands that listings name: see scripts/bundle.mjs.

export interface Service {
  /** Its prefix in IAM actions, and its name in the AWS CLI. */
  iam: string;
  cli: string;
  client: string;
  load(): Promise<object>;
}

export const SERVICES = {
  applicationAutoScaling: {
    iam: "application-autoscaling",
    cli: "application-autoscaling",
    client: "ApplicationAutoScalingClient",
    load: () => import("@aws-sdk/client-application-auto-scaling"),
  },
  autoScaling: {
    iam: "autoscaling",
    cli: "autoscaling",
    client: "AutoScalingClient",
    load: () => import("@aws-sdk/client-auto-scaling"),
  },
  classicBalancing: {
    iam: "elasticloadbalancing",
    cli: "elb",
    client: "ElasticLoadBalancingClient",
    load: () => import("@aws-sdk/client-elastic-load-balancing"),
  },
  balancing: {
    iam: "elasticloadbalancing",
    cli: "elbv2",
    client: "ElasticLoadBalancingV2Client",
    load: () => import("@aws-sdk/client-elastic-load-balancing-v2"),
  },
  ec2: { iam: "ec2", cli: "ec2", client: "EC2Client", load: () => import("@aws-sdk/client-ec2") },
  ecs: { iam: "ecs", cli: "ecs", client: "ECSClient", load: () => import("@aws-sdk/client-ecs") },
  eks: { iam: "eks", cli: "eks", client: "EKSClient", load: () => import("@aws-sdk/client-eks") },
  iam: { iam: "iam", cli: "iam", client: "IAMClient", load: () => import("@aws-sdk/client-iam") },
  kms: { iam: "kms", cli: "kms", client: "KMSClient", load: () => import("@aws-sdk/client-kms") },
  quotas: {
    iam: "servicequotas",
    cli: "service-quotas",
    client: "ServiceQuotasClient",
    load: () => import("@aws-sdk/client-service-quotas"),
  },
  ssm: { iam: "ssm", cli: "ssm", client: "SSMClient", load: () => import("@aws-sdk/client-ssm") },
} satisfies Record<string, Service>;
