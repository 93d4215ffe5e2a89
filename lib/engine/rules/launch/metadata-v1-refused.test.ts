import { metadataDefaults } from "@/lib/catalog/listings/metadata-defaults";
import { testRule } from "@/tests/support/rules";
import { metadataV1Refused } from "./metadata-v1-refused";

testRule(metadataV1Refused, {
  fires: "launch-metadata-v1-refused",
  says: /enforces IMDSv2/,
  nearMiss: "launch-metadata-v2-only-a-default",
  unreadable: metadataDefaults,
});
