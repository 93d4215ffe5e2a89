import { lastSegment } from "@/lib/model/aws/arn";
import { inOtherAccount, PROFILE_REFERENTS, profileKeyOf, resolveProfile } from "../../launch/iam";
import { referenceRule, unlessFound } from "../../launch/reference-rule";
import { cannotTell } from "../unknown/cannot-tell";

export const instanceProfileMissing = referenceRule({
  name: "instance-profile-missing",
  verdict: "broken",
  severity: "critical",
  meaning: "The instance profile that it names does not exist.",
  to: PROFILE_REFERENTS,
  judge(reference, following) {
    const profile = resolveProfile(reference, following);
    const name = lastSegment(reference.value);
    switch (profile.status) {
      case "elsewhere":
        return inOtherAccount(reference, profile.account);
      case "other-path":
        return {
          rule: cannotTell,
          problem: `The instance profile ${name} exists, but as ${profile.arn}, not as ${reference.value}. EC2 may reject the other path.`,
          fix: `Use ${profile.arn}.`,
          replacement: profile.arn,
        };
      case "gone":
      case "unread":
        return unlessFound(
          profile,
          { ...reference, value: name },
          {
            fix: `Create the instance profile ${name} again, or set ${reference.key} to one that exists.`,
            cause: `gone ${profileKeyOf(name)}`,
          },
        );
      default:
        return undefined;
    }
  },
});
