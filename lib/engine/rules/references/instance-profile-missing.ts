import { profiles } from "@/lib/catalog/listings/profiles";
import { roles } from "@/lib/catalog/listings/roles";
import { lastSegment } from "@/lib/model/aws/arn";
import { inOtherAccount, PROFILE_REFERENTS, profileKeyOf, resolveProfile } from "../../launch/iam";
import { referenceRule } from "../../launch/reference-rule";
import { mustExist } from "../../launch/references";
import { repairOf } from "../../launch/repairs";
import { notApplicable } from "../../results";
import { couldNotTell } from "../unknown/cannot-tell";

export const instanceProfileMissing = referenceRule({
  name: "instance-profile-missing",
  verdict: "broken",
  severity: "critical",
  meaning: "The instance profile that it names does not exist.",
  to: PROFILE_REFERENTS,
  reads: [profiles, roles],
  judge(reference, following) {
    const profile = resolveProfile(reference, following);
    const name = lastSegment(reference.value);
    switch (profile.status) {
      case "elsewhere":
        return inOtherAccount(reference, profile.account);
      case "other-path":
        return couldNotTell({
          target: following.target,
          origin: following.when === "now" ? "live" : "plan",
          attribute: reference.path,
          attributeKey: reference.key,
          summary: `The instance profile ${name} exists, but as ${profile.arn}, not as ${reference.value}. EC2 may reject the other path.`,
          ...repairOf(following.estate, reference, profile.arn),
          fix: `Use ${profile.arn}.`,
        });
      case "found":
      case "gone":
      case "unread":
        return mustExist(
          profile,
          { to: reference.to, value: name, key: reference.key },
          {
            fix: `Create the instance profile ${name} again, or set ${reference.key} to one that exists.`,
            cause: `gone ${profileKeyOf(name)}`,
          },
        );
      default:
        return notApplicable("What it names now is no instance profile.");
    }
  },
});
