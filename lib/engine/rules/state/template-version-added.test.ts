import { templateVersions } from "@/lib/catalog/listings/template-versions";
import { fleetWhere, testRule } from "@/tests/support/rules";
import { templateVersionAdded } from "./template-version-added";

testRule(templateVersionAdded, {
  fires: fleetWhere(({ fleet, web }) => {
    const [latest] = fleet.listings().versions.LaunchTemplateVersions;
    const [template] = fleet.listings().templates.LaunchTemplates;
    fleet.answers.templates = { LaunchTemplates: [{ ...template, LatestVersionNumber: 2 }] };
    fleet.answers.versions = {
      LaunchTemplateVersions: [
        latest,
        { ...web.launcher.aws, VersionNumber: 2, LaunchTemplateData: { ...latest.LaunchTemplateData } },
      ],
    };
  }),
  says: /same content/,
  nearMiss: fleetWhere(({ fleet, web }) => {
    const [latest] = fleet.listings().versions.LaunchTemplateVersions;
    const [template] = fleet.listings().templates.LaunchTemplates;
    fleet.answers.templates = { LaunchTemplates: [{ ...template, LatestVersionNumber: 2 }] };
    fleet.answers.versions = {
      LaunchTemplateVersions: [
        latest,
        {
          ...web.launcher.aws,
          VersionNumber: 2,
          LaunchTemplateData: { ...latest.LaunchTemplateData, InstanceType: "m5.large" },
        },
      ],
    };
  }),
  unreadable: templateVersions,
});
