import { judgeImageOnType } from "../../launch/facts";
import { launchRule, PASSED } from "../../launch/launch-rule";

export const bootModeUnsupported = launchRule({
  name: "boot-mode-unsupported",
  severity: "critical",
  meaning: "The image needs a boot mode that the instance type lacks.",
  title: "The instance type has the image's boot mode",
  judge: (settings, { aws }) =>
    judgeImageOnType(
      settings,
      aws,
      ({ ImageId, BootMode, Architecture = "" }, { InstanceType, BootModes, Architectures }, at) => {
        // Another architecture is the fault to report, whatever follows from it.
        if (Architectures && !Architectures.includes(Architecture)) return undefined;
        if (!BootMode || BootMode === "uefi-preferred" || !BootModes?.length || BootModes.includes(BootMode))
          return PASSED;
        return {
          at,
          value: InstanceType,
          problem: `The image ${ImageId} boots only with ${BootMode}, and ${InstanceType} only with ${BootModes.join(" or ")}.`,
          fix: `Use an instance type that boots with ${BootMode}, or an image that is uefi-preferred.`,
        };
      },
    ),
});
