import { instances } from "@/lib/catalog/listings/instances";
import { testRule } from "@/tests/support/rules";
import { instancesLackProfile } from "./instances-lack-profile";

testRule(instancesLackProfile, {
  fires: "core-spot-instances-lack-profile-v4",
  says: /no profile in place of/,
  nearMiss: "core-spot-profile-arn-in-api-v4",
  unreadable: instances,
});
