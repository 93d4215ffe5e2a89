import { type Attributes, blocksOf, dig, isBlock, type Json, textOf } from "@/lib/base/values";
import { type Items, itemsOf, type Listing, type TemplateSpecification } from "./aws/inventory";

export const isLiveFleet = (fleet: Items["fleets"]): boolean => !fleet.SpotFleetRequestState?.startsWith("cancelled");

const specifications = (values: (Json | undefined)[]): TemplateSpecification[] => values.filter(isBlock);

export function templatesOfGroup(group: Attributes): TemplateSpecification[] {
  const mixed = dig(group, "MixedInstancesPolicy", "LaunchTemplate");
  return specifications([
    group.LaunchTemplate,
    dig(mixed, "LaunchTemplateSpecification"),
    ...blocksOf(dig(mixed, "Overrides")).map((override) => override.LaunchTemplateSpecification),
  ]);
}

const fleetParts = (listings: Listing[], key: string): Attributes[] =>
  itemsOf(listings, "fleets")
    .filter(isLiveFleet)
    .flatMap((fleet) => blocksOf(fleet.SpotFleetRequestConfig?.[key]));

export const templatesNamedIn = (listings: Listing[]): TemplateSpecification[] => [
  ...itemsOf(listings, "groups").flatMap(templatesOfGroup),
  ...specifications(fleetParts(listings, "LaunchTemplateConfigs").map((config) => config.LaunchTemplateSpecification)),
];

export const imagesNamedIn = (listings: Listing[]): string[] =>
  [
    ...itemsOf(listings, "launchConfigurations"),
    ...itemsOf(listings, "templateVersions").map((version) => version.LaunchTemplateData),
    ...fleetParts(listings, "LaunchSpecifications"),
  ].flatMap((holder) => textOf(holder?.ImageId) ?? []);
