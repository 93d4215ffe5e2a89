import { judgeImageOnType } from "../../launch/facts";
import { launchRule, notMade, PASSED } from "../../launch/launch-rule";

export const enaRequired = launchRule({
  name: "ena-required",
  severity: "critical",
  meaning: "The instance type needs enhanced networking (ENA), and the image does not have it.",
  title: "The image has ENA where the instance type needs it",
  judge: (settings, { aws }) =>
    judgeImageOnType(settings, aws, (image, type, at) => {
      if (type.EnaSupport !== "required" || image.EnaSupport) return PASSED;
      // AWS leaves the flag out when it is false, but always names the platform. An answer with neither is not whole.
      if (image.EnaSupport !== false && !image.PlatformDetails)
        return notMade(`The description of ${image.ImageId} does not say whether it has ENA.`);
      return {
        at,
        value: type.InstanceType,
        problem: `${type.InstanceType} needs enhanced networking (ENA), which the image ${image.ImageId} does not have.`,
        fix: "Use an image with ENA support, or an instance type that does without.",
      };
    }),
});
