import { groups } from "@/lib/catalog/listings/groups";
import { fleetWhere, testRule } from "@/tests/support/rules";
import { settingNeverSent } from "./setting-never-sent";

testRule(settingNeverSent, {
  fires: "report-credits-not-sent-without-type",
  says: /Set instance_type/,
  nearMiss: fleetWhere(({ web }) =>
    Object.assign(web.launcher.state, { credit_specification: [{ cpu_credits: "standard" }] }),
  ),
  unreadable: groups,
});
