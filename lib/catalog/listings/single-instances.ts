import * as z from "zod/mini";
import { pick } from "@/lib/base/collections";
import type { Attributes } from "@/lib/base/values";
import { blocksOf, dig, recordOf } from "@/lib/base/values";
import { regionOfZone } from "@/lib/model/aws/arn";
import { defineListing, maybeTags, maybeText } from "../listing";
import { instances, membershipOf } from "./instances";

const schema = z.object({ InstanceId: z.string(), State: maybeText, Tags: maybeTags });

const SETTINGS = [
  "InstanceId",
  "ImageId",
  "InstanceType",
  "KeyName",
  "SubnetId",
  "PrivateIpAddress",
  "EbsOptimized",
  "SourceDestCheck",
  "MetadataOptions",
  "CpuOptions",
  "HibernationOptions",
  "EnclaveOptions",
  "CapacityReservationSpecification",
  "MaintenanceOptions",
  "PrivateDnsNameOptions",
  "Placement",
  "Monitoring",
  "IamInstanceProfile",
  "SecurityGroups",
  "RootDeviceName",
  "Operator",
  "Tags",
];

const keepInstance = (instance: Attributes): Attributes => ({
  ...pick(instance, ...SETTINGS),
  State: dig(instance, "State", "Name"),
  Disks: blocksOf(instance.BlockDeviceMappings).map(({ DeviceName, Ebs }) => ({
    DeviceName,
    ...pick(recordOf(Ebs), "VolumeId", "DeleteOnTermination"),
  })),
  // An address that AWS lends is "amazon"'s.
  HasElasticIp: blocksOf(instance.NetworkInterfaces).some((card) =>
    /^\d{12}$/.test(String(dig(card, "Association", "IpOwnerId"))),
  ),
});

/** The settings of the instances that are in no group or fleet. Members are many, and come and go. */
export const singleInstances = defineListing({
  kind: "singleInstances",
  noun: "instances",
  service: "ec2",
  call: "DescribeInstances",
  key: "Reservations",
  schema,
  keep: ({ Instances }) =>
    blocksOf(Instances)
      .filter((instance) => !Object.values(membershipOf(instance)).some(Boolean))
      .map(keepInstance),
  id: (instance) => instance.InstanceId,
  use: "evidence",
  secondTo: instances,
  placeOf: (instance) => ({ region: regionOfZone(dig(instance, "Placement", "AvailabilityZone")) }),
});

/** For the export script: prints their ids. */
export const SINGLE_INSTANCE_IDS = `aws ec2 describe-instances --output text --query \\
  "Reservations[].Instances[] | [?!(Tags[?Key=='aws:autoscaling:groupName' || ends_with(Key, 'fleet-id') || ends_with(Key, 'fleet-request-id')])].[InstanceId]"`;
