import { ONLY_ITEM } from "@/lib/catalog/listing";
import { metadataDefaults } from "@/lib/catalog/listings/metadata-defaults";
import { NOT_SET } from "@/lib/diff/display";
import { itemOf } from "@/lib/model/aws/lookups";
import { AFTER_APPLY_OR_SENSITIVE, imageOf } from "../../launch/facts";
import { launchRule, notMade, PASSED } from "../../launch/launch-rule";

export const metadataV1Refused = launchRule({
  name: "metadata-v1-refused",
  severity: "critical",
  meaning: "The account enforces IMDSv2, and the launch asks for optional tokens.",
  title: "The metadata options meet the account's rules",
  judge(settings, { aws, source, launcher }) {
    const { httpTokens, httpEndpoint } = settings;
    if (httpTokens?.value === "required") return PASSED;
    if (httpTokens && !httpTokens.value) return notMade(`http_tokens ${AFTER_APPLY_OR_SENSITIVE}.`);
    const defaults = aws.find(metadataDefaults, ONLY_ITEM);
    if (defaults.status === "unread") return defaults;
    const { HttpTokensEnforced, HttpTokens } = itemOf(defaults) ?? {};
    if (HttpTokensEnforced !== "enabled") return PASSED;
    const fix = 'Set http_tokens = "required" in metadata_options.';
    if (httpTokens)
      return {
        at: httpTokens,
        fix,
        value: "optional",
        isWarning: httpEndpoint?.value === "disabled",
        problem: 'The account enforces IMDSv2, and http_tokens is "optional".',
      };
    // Left unset, it takes the account's default, and then the image's.
    const image = imageOf(settings, aws);
    if (
      HttpTokens === "required" ||
      (HttpTokens !== "optional" && image.status === "found" && image.item.ImdsSupport === "v2.0")
    )
      return PASSED;
    const at = { target: source?.resource ?? launcher, path: "metadata_options", key: "metadata_options" };
    return {
      at,
      fix,
      value: NOT_SET,
      isWarning: true,
      problem: "The account enforces IMDSv2, and http_tokens defaults to optional here, which EC2 may refuse.",
    };
  },
});
