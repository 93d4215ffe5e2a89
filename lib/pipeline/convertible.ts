import { InputError } from "@/lib/base/errors";
import { blocksOf, someLeaf } from "@/lib/base/values";
import { listed } from "@/lib/base/words";
import { EBS, ROOT, rootDeviceOf } from "@/lib/catalog/fields/disks";
import { findImage } from "@/lib/catalog/listings/images";
import { launchConfiguration } from "@/lib/catalog/types/launch-configuration";
import { estateOf } from "@/lib/engine";
import { comparisonOf } from "@/lib/engine/comparison";
import type { Inputs } from "@/lib/engine/estate";
import { maskOf, secretsOf } from "@/lib/engine/masking";
import { itemOf } from "@/lib/model/aws/lookups";
import { withoutKeys } from "@/lib/model/terraform/addresses";
import type { Convertible } from "@/lib/model/terraform/code";

/** The instances of a launch configuration. With `isWhole`, all that its block makes, whichever one is named. */
export function convertiblesAt(inputs: Inputs, address: string, isWhole: boolean): [Convertible, ...Convertible[]] {
  const estate = estateOf(inputs);
  const all = estate.resources.filter(
    ({ definition, stored }) => definition === launchConfiguration && stored && !stored.deposed,
  );
  const named = all.filter((each) => [each.address, withoutKeys(each.address), each.name].includes(address));
  const blocks = named.map((each) => withoutKeys(each.address));
  const [first, ...rest] = (isWhole ? all.filter((each) => blocks.includes(withoutKeys(each.address))) : named).map(
    (resource): Convertible => {
      const { aws, lookups } = comparisonOf(estate, resource);
      const { presence } = resource;
      if (!aws)
        throw new InputError(
          `${resource.address} could not be read from AWS. ${"reason" in presence ? presence.reason : "It is gone."}`,
        );
      const image = itemOf(findImage(lookups, String(aws.image_id)));
      if (!image && blocksOf(aws[EBS]).length > 0 && blocksOf(resource.stored?.attributes[ROOT]).length > 0)
        throw new InputError(
          `The image of ${resource.address} could not be read, and only that says which device the root disk is.`,
        );
      const mask = maskOf(secretsOf(estate, resource.key));
      return {
        address: resource.address,
        aws,
        rootDevice: image && rootDeviceOf(image),
        groups: estate.graph.usersOf(resource).map((user) => user.address),
        isSensitive: (value) => someLeaf(value, (leaf) => mask(String(leaf)) !== String(leaf)),
      };
    },
  );
  if (first) return [first, ...rest];
  const known =
    all.length > 0
      ? `It has ${listed(
          all.map((each) => each.address),
          8,
        )}.`
      : "It has none.";
  throw new InputError(`The state has no launch configuration at ${address}. ${known}`);
}
