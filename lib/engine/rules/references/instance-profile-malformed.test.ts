import { templateVersions } from "@/lib/catalog/listings/template-versions";
import { testRule } from "@/tests/support/rules";
import { instanceProfileMalformed } from "./instance-profile-malformed";

testRule(instanceProfileMalformed, {
  fires: "profile-path-written-into-name",
  says: /has a path in it/,
  nearMiss: "profile-with-path",
  unreadable: templateVersions,
});
