import type { ListingDefinition } from "../listing";
import { activities } from "./activities";
import { classicBalancers } from "./classic-balancers";
import { defaultKey } from "./default-key";
import { diskSnapshots } from "./disk-snapshots";
import { encryptionDefault } from "./encryption-default";
import { fleetHistory } from "./fleet-history";
import { fleetInstances } from "./fleet-instances";
import { fleets } from "./fleets";
import { groupInstances } from "./group-instances";
import { groups } from "./groups";
import { imageAliases } from "./image-aliases";
import { images } from "./images";
import { instanceTypes } from "./instance-types";
import { instances } from "./instances";
import { keyAliases } from "./key-aliases";
import { keyDetails } from "./key-details";
import { keyGrants } from "./key-grants";
import { keyPairs } from "./key-pairs";
import { keyPolicies } from "./key-policies";
import { kmsKeys } from "./kms-keys";
import { launchConfigurations } from "./launch-configurations";
import { metadataDefaults } from "./metadata-defaults";
import { placementGroups } from "./placement-groups";
import { profiles } from "./profiles";
import { quotas } from "./quotas";
import { reservations } from "./reservations";
import { roles } from "./roles";
import { scalingPolicies } from "./scaling-policies";
import { scalingTargets } from "./scaling-targets";
import { scheduledActions } from "./scheduled-actions";
import { securityGroupVpcs } from "./security-group-vpcs";
import { securityGroups } from "./security-groups";
import { subnets } from "./subnets";
import { targetGroups } from "./target-groups";
import { templateVersions } from "./template-versions";
import { templates } from "./templates";
import { typeOfferings } from "./type-offerings";

/** In the order of the export script, where a listing by id comes after the files that name the ids. */
export const LISTINGS: ListingDefinition[] = [
  groups,
  groupInstances,
  launchConfigurations,
  templates,
  templateVersions,
  fleets,
  profiles,
  roles,
  imageAliases,
  images,
  keyPairs,
  securityGroups,
  subnets,
  targetGroups,
  scalingPolicies,
  scheduledActions,
  scalingTargets,
  instances,
  fleetInstances,
  activities,
  fleetHistory,
  instanceTypes,
  typeOfferings,
  diskSnapshots,
  securityGroupVpcs,
  classicBalancers,
  placementGroups,
  reservations,
  metadataDefaults,
  quotas,
  encryptionDefault,
  defaultKey,
  kmsKeys,
  keyAliases,
  keyDetails,
  keyPolicies,
  keyGrants,
];

const BY_KIND = new Map(LISTINGS.map((listing) => [listing.kind, listing]));

export function listingNamed(kind: string): ListingDefinition {
  const listing = BY_KIND.get(kind);
  if (!listing) throw new Error(`The catalog has no listing called ${kind}.`);
  return listing;
}

/** Those that a scan can call for. */
export const CALLED_LISTINGS = LISTINGS.filter(({ secondTo }) => !secondTo);
