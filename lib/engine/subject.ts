import { type Keyer, sha256 } from "@/lib/base/digests";
import { type Attributes, type Digest, type Json, someLeaf } from "@/lib/base/values";
import { RESOURCE_TYPES } from "@/lib/catalog/types";
import type { Surroundings } from "@/lib/diff/field";
import { fromAws } from "@/lib/diff/from-aws";
import type { JudgedType, PlannedChange, StateResource, Workspace } from "@/lib/model/terraform";
import type { Live } from "./live";
import { itemOf, type Unread, type World } from "./world";

/** What a finding is about. */
export interface Holder {
  type: string;
  key: string;
  /** The Terraform address, or the AWS identifier of what is in no state. */
  address: string;
  name: string;
  region: string;
  awsId?: string;
  workspace?: Workspace;
  stored?: StateResource;
  change?: PlannedChange;
  live?: Live;
}

export type Presence = { status: "found" | "gone" | "planned" } | Unread | { status: "out-of-reach"; reason: string };

/** One judged resource, with whichever of its three descriptions exist. */
export interface Subject extends Holder {
  type: JudgedType;
  presence: Presence;
}

export type LiveSubject = Subject & { live: Live };
export const isRunning = (subject: Subject): subject is LiveSubject =>
  subject.presence.status === "found" && !subject.stored?.deposed;

const digestOf = (text: string, secret: Digest, keyer: Keyer | undefined): string =>
  secret.keyed && keyer ? keyer(sha256(text)) : sha256(text);

function leavesWhere<T extends Json>(value: Json | undefined, test: (leaf: Json | undefined) => leaf is T): T[] {
  const found: T[] = [];
  someLeaf(value, (leaf) => test(leaf) && found.push(leaf) < 0);
  return found;
}

function reveal(holder: Holder, secret: Digest, keyer: Keyer | undefined): string | undefined {
  const shown = leavesWhere(holder.live?.source(), (leaf): leaf is string => Boolean(leaf) && typeof leaf !== "object");
  // AWS joins some lists with commas.
  return shown
    .flatMap((leaf) => [String(leaf), ...String(leaf).split(",")])
    .find((text) => secret.$digest.includes(digestOf(text, secret, keyer)));
}

export function surroundingsOf(world: World, subject: Holder, keyer?: Keyer): Surroundings {
  const { region, stored, live } = subject;
  return {
    account: world.inventory.account ?? stored?.account,
    region: region || stored?.region,
    image(id) {
      const image = world.image(region, id);
      return image.status === "found" ? image.item : image.status;
    },
    template: (specification) => itemOf(world.template(region, specification)),
    reveal: (secret) => reveal(subject, secret, keyer),
    newerVersion: Number(live?.item.LatestVersionNumber) > Number(stored?.attributes.latest_version),
  };
}

export const liveAttributesOf = (live: Live, around: Surroundings): Attributes =>
  fromAws(RESOURCE_TYPES[live.type].fields, live.source(), around);
