import type { Referent } from "@/lib/model/aws/lookups";
import { groups } from "./listings/groups";
import { images } from "./listings/images";
import { keyPairs } from "./listings/key-pairs";
import { launchConfigurations } from "./listings/launch-configurations";
import { profiles } from "./listings/profiles";
import { roles } from "./listings/roles";
import { securityGroups } from "./listings/security-groups";
import { subnets } from "./listings/subnets";
import { targetGroups } from "./listings/target-groups";
import { templates } from "./listings/templates";

const profile = (): Referent => ({ noun: "instance profile", listing: profiles });

/** What attributes refer to. Three kinds of field name a profile: by name, by ARN, or by either. */
export const REFERS_TO = {
  profile: profile(),
  profileName: profile(),
  profileArn: profile(),
  role: { noun: "role", listing: roles, assumedBy: "ec2" },
  fleetRole: { noun: "fleet role", listing: roles, assumedBy: "spotfleet" },
  hookRole: { noun: "role", listing: roles, assumedBy: "autoscaling" },
  group: { noun: "Auto Scaling group", listing: groups },
  image: { noun: "image", listing: images },
  launchConfiguration: { noun: "launch configuration", listing: launchConfigurations },
  template: { noun: "launch template", listing: templates },
  keyPair: { noun: "key pair", listing: keyPairs },
  securityGroup: { noun: "security group", listing: securityGroups },
  subnet: { noun: "subnet", listing: subnets },
  targetGroup: { noun: "target group", listing: targetGroups },
} satisfies Record<string, Referent>;
