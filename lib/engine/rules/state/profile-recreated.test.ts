import { profiles } from "@/lib/catalog/listings/profiles";
import { fleetWhere, testRule } from "@/tests/support/rules";
import { profileRecreated } from "./profile-recreated";

testRule(profileRecreated, {
  fires: fleetWhere(({ web }) => {
    web.profile.state.unique_id = "AIPAOLD";
    web.profile.aws.InstanceProfileId = "AIPANEW";
  }),
  says: /made again/,
  nearMiss: fleetWhere(({ web }) => {
    web.profile.state.unique_id = "AIPAOLD";
    web.profile.aws.InstanceProfileId = "AIPAOLD";
  }),
  unreadable: profiles,
});
