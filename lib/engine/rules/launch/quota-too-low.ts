import { listed } from "@/lib/base/words";
import { quotaCodeOf, quotas } from "@/lib/catalog/listings/quotas";
import { findEach, instanceTypeOf } from "../../launch/facts";
import { launchRule, notMade, PASSED, unlessGone } from "../../launch/launch-rule";

export const quotaTooLow = launchRule({
  name: "quota-too-low",
  severity: "critical",
  meaning: "The account's vCPU quota for the instance type's family is less than one instance needs.",
  title: "The vCPU quota has room",
  judge(settings, { aws, launcher, source }) {
    const { instanceType: at, markets, maxSize, reservations: reserved } = settings;
    if (!at?.value || !markets?.value || reserved || source?.resource === launcher) return undefined;
    const name = at.value;
    const codes = markets.value.flatMap((market) => quotaCodeOf(name, market) ?? []);
    if (codes.length < markets.value.length) return undefined;
    const type = instanceTypeOf(settings, aws);
    const limits = findEach(codes, (code) => aws.find(quotas, code));
    if (type.status !== "found") return unlessGone(type);
    if (!Array.isArray(limits)) return limits;
    const each = type.item.VCpus;
    if (!each || limits.length < codes.length) return notMade(`The vCPU quota for ${name} is not known.`);
    const quota = listed(limits.map(({ QuotaName, QuotaCode, Value }) => `${QuotaName ?? QuotaCode} is ${Value}`));
    const fault = {
      at,
      value: name,
      fix: `Ask for more of ${listed(codes)} in Service Quotas, or use another instance family.`,
    };
    const room = limits.reduce((sum, { Value }) => sum + Math.floor(Value / each), 0);
    if (room === 0) return { ...fault, problem: `One ${name} needs ${each} vCPUs, and the quota ${quota}.` };
    if (room >= (maxSize?.value ?? 0)) return PASSED;
    return {
      ...fault,
      isWarning: true,
      problem: `${launcher.name} may grow to ${maxSize?.value} instances of ${name}, with ${each} vCPUs each, and the quota ${quota}: enough for ${room}.`,
    };
  },
});
