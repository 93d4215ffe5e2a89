import * as z from "zod/mini";
import { chunks, unique } from "@/lib/base/collections";
import type { Attributes } from "@/lib/base/values";
import { blocksOf, textOf, textsOf } from "@/lib/base/values";
import type { Collector, ItemOf, ListingDefinition, Pages } from "../listing";
import { defineListing, maybeText, wasAskedFor } from "../listing";
import { fleets, isLiveFleet } from "./fleets";
import { groups, overridesOf } from "./groups";
import { launchConfigurations } from "./launch-configurations";
import { templateVersions } from "./template-versions";

export const IMAGE_ALIAS_PREFIX = "resolve:ssm:";
/** Of a parameter that a template can name. */
export const IMAGE_DATA_TYPE = "aws:ec2:image";

const schema = z.object({ Name: z.string(), ImageId: maybeText });

export const imageAliases: ListingDefinition<ItemOf<typeof schema>> = defineListing({
  kind: "imageAliases",
  noun: "image parameters",
  service: "ssm",
  call: "GetParameters",
  probe: { Names: ["/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64"] },
  key: "Parameters",
  // That answer lists parameters without their values.
  isOwnAnswer: (response) => !wasAskedFor(IMAGE_DATA_TYPE)(response),
  schema,
  keep: ({ Name, ARN, Selector = "", Value }, response) => ({
    // One that was asked for by ARN answers by name.
    Name: textsOf(response.Asked).find((asked) => asked === `${ARN}${Selector}`) ?? (Name && `${Name}${Selector}`),
    // Parameters can hold secrets, so only an image id is kept of a value.
    ImageId: /^ami-[\da-f]+$/.exec(String(Value))?.[0],
  }),
  id: (parameter) => parameter.Name,
  use: "needed",
  policyResource: "arn:*:ssm:*::parameter/aws/service/*",
  async read(from) {
    const aliases = (await imagesInUse(from)).filter((image) => image.startsWith(IMAGE_ALIAS_PREFIX));
    const names = aliases.map((alias) => alias.slice(IMAGE_ALIAS_PREFIX.length));
    const calls = await Promise.all(chunks(names, 10).map((some) => readParameters(from, some)));
    return from.gather(imageAliases, calls.flat(), names);
  },
  saved: {
    file: "parameter",
    lines: `named 'resolve:ssm:[A-Za-z0-9_./:-]*' versions-*.json | cut -c13- |
  save_each parameter Parameters --names ssm get-parameters`,
  },
});

/** One parameter that may not be read fails the whole call, so then each is asked for alone. */
async function readParameters(from: Collector, Names: string[]): Promise<Pages[]> {
  const pages = await from.call(imageAliases, { Names });
  if (pages.failure?.status === "refused" && Names.length > 1)
    return (await Promise.all(Names.map((name) => readParameters(from, [name])))).flat();
  return [{ ...pages, responses: pages.responses.map((response) => ({ ...response, Asked: Names })) }];
}

/** The ids and aliases that AWS's own listings name, and those of the states and plans. */
export async function imagesInUse(from: Collector): Promise<string[]> {
  const liveFleets = (await from.listing(fleets)).items.filter(isLiveFleet);
  const settings: Attributes[] = [
    ...(await from.listing(launchConfigurations)).items,
    ...(await from.listing(templateVersions)).items.map((version) => version.LaunchTemplateData),
    ...(await from.listing(groups)).items.flatMap(overridesOf),
    ...liveFleets.flatMap((fleet) => blocksOf(fleet.SpotFleetRequestConfig.LaunchSpecifications)),
  ];
  return unique([...settings.map(({ ImageId }) => textOf(ImageId)), ...from.wanted.images]);
}
