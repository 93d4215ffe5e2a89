import { Fleet } from "@/lib/jobs/samples/fleet";

export const ACCOUNT = "111122223333";
export const REGION = "eu-west-1";

/** A group on a template, a group on a launch configuration and a spot fleet, all in sync. */
export function aFleet(account = ACCOUNT, region = REGION) {
  const fleet = new Fleet(account, region);
  return {
    fleet,
    web: fleet.service("web"),
    api: fleet.service("api", { legacy: true }),
    batch: fleet.spotFleet("batch"),
  };
}

export function manyServices(account: string, count: number): Fleet {
  const fleet = new Fleet(account, REGION);
  for (let at = 0; at < count; at++)
    fleet.service(`svc-${account.slice(-4)}-${String(at).padStart(5, "0")}`, { legacy: at % 4 === 3 });
  return fleet;
}
