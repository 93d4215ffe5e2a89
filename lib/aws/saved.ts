import { unique } from "@/lib/base/collections";
import { InputError } from "@/lib/base/errors";
import { LIMITS, refuseMany, refuseOversize } from "@/lib/base/limits";
import { jsonObjectIn } from "@/lib/base/logs";
import { decodeText, naming, parseJson } from "@/lib/base/text";
import { type Attributes, dig, isRecord, textOf, textsOf } from "@/lib/base/values";
import { listed } from "@/lib/base/words";
import { parseArn, regionOfZone } from "@/lib/model/aws/arn";
import {
  ANY_REGION,
  GLOBAL,
  type Inventory,
  idOf,
  itemsOf,
  LISTING_KINDS,
  LISTINGS,
  type Listing,
  type ListingKind,
} from "@/lib/model/aws/inventory";
import { mistypedField } from "./field-types";
import { itemsIn, missingField, SHAPES } from "./responses";

export interface SavedFile {
  name: string;
  bytes: Uint8Array;
}

export function withoutRepeats(listing: Listing): Listing {
  return { ...listing, items: [...new Map(listing.items.map((item) => [idOf(listing.kind, item), item])).values()] };
}

function parseSaved({ bytes }: SavedFile): Attributes | string {
  refuseOversize(bytes.length, LIMITS.fileBytes, "The file");
  const text = decodeText(bytes);
  if (!/\S/.test(text)) return "it is empty, so the call probably failed";
  if (/^\s*An error occurred \(/.test(text)) return "it holds the AWS CLI's error message";
  const json = jsonObjectIn(text);
  if (!json) return "it is not one JSON object (save one call in a file, with --output json and no --query)";
  const document = parseJson(json);
  return isRecord(document) ? document : "it is not a JSON object";
}

function listingsIn(document: Attributes): Listing[] {
  return LISTING_KINDS.filter((kind) => Array.isArray(document[SHAPES[kind].key])).map((kind) => {
    const lacking = missingField(kind, document);
    if (lacking)
      throw new InputError(
        `Its ${LISTINGS[kind].noun} have no ${lacking}. Save the call's whole output, without --query.`,
      );
    const items = itemsIn(kind, document);
    const mistyped = mistypedField(items);
    if (mistyped)
      throw new InputError(`In its ${LISTINGS[kind].noun}, ${mistyped} is not of the type that AWS gives it.`);
    const cut = Boolean(document.NextToken || document.NextMarker || document.IsTruncated === true);
    return {
      kind,
      region: ANY_REGION,
      status: cut ? "truncated" : "whole",
      reason: cut
        ? "The saved file ends with a continuation token. Save it again without --max-items or --no-paginate."
        : undefined,
      // The export script notes which ids a listing by id was asked for.
      asked: Array.isArray(document.Asked) ? textsOf(document.Asked) : undefined,
      items,
    };
  });
}

function merge(kind: ListingKind, parts: Listing[], region: string): Listing {
  const place = LISTINGS[kind].global ? GLOBAL : region;
  const first = parts.find((part) => part.status !== "whole") ?? parts[0];
  if (!first) return { kind, region: place, status: "absent", items: [] };
  const asked = parts.every((part) => part.asked) ? parts.flatMap((part) => part.asked ?? []) : undefined;
  return withoutRepeats({ ...first, region: place, asked, items: parts.flatMap((part) => part.items) });
}

function onlyOne(values: (string | undefined)[], what: string): string | undefined {
  const distinct = unique(values);
  if (distinct.length > 1)
    throw new InputError(
      `The AWS files are from more than one ${what} (${listed(distinct)}). Give one ${what} at a time.`,
    );
  return distinct[0];
}

/** What the AWS CLI printed for one account and region. A file is known by its content. */
export function readSaved(
  files: Iterable<SavedFile>,
  regionHint?: string,
): { inventory: Inventory; skipped: string[] } {
  const parts: Listing[] = [];
  const callers: (string | undefined)[] = [];
  const skipped: string[] = [];
  let count = 0;
  for (const file of files) {
    refuseMany(++count, LIMITS.awsFiles, "AWS files");
    naming(file.name, () => {
      const document = parseSaved(file);
      const found = typeof document === "string" ? [] : listingsIn(document);
      parts.push(...found);
      if (typeof document !== "string" && document.Account && document.Arn) callers.push(textOf(document.Account));
      else if (found.length === 0)
        skipped.push(
          `${file.name} was skipped: ${typeof document === "string" ? document : "it is not the output of a call that fleetdiff reads"}.`,
        );
    });
  }
  if (parts.length === 0)
    throw new InputError(
      ["None of the files is AWS CLI output that fleetdiff reads.", ...skipped.slice(0, 3)].join(" "),
    );

  const arns = [
    ...itemsOf(parts, "groups").map((group) => group.AutoScalingGroupARN),
    ...itemsOf(parts, "launchConfigurations").map((configuration) => configuration.LaunchConfigurationARN),
    ...itemsOf(parts, "profiles").map((profile) => profile.Arn),
    ...itemsOf(parts, "targetGroups").map((group) => group.TargetGroupArn),
  ].map(parseArn);
  const zones = [
    ...itemsOf(parts, "subnets").map((subnet) => subnet.AvailabilityZone),
    ...itemsOf(parts, "groups").map((group) => dig(group, "AvailabilityZones", 0)),
  ];
  const region =
    onlyOne([...arns.map((arn) => arn?.region), ...zones.map(regionOfZone)], "region") ?? regionHint ?? ANY_REGION;
  const account = onlyOne([...callers, ...arns.map((arn) => arn?.account)], "account");
  const listings = LISTING_KINDS.map((kind) =>
    merge(
      kind,
      parts.filter((part) => part.kind === kind),
      region,
    ),
  );
  return { inventory: { account, origin: "imported", regions: [region], listings }, skipped };
}
