// `fleetdiff check --aws-json`, against a process that only reads and parses the same files.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Attributes } from "@/lib/base/values";
import { ACCOUNT } from "@/tests/support/fleets";
import { scratch } from "@/tests/support/scratch";
import { finds, fleetOf } from "./fleets";
import { type Command, checkWith, compare } from "./processes";
import { type Account, recordedAccount } from "./recorded";
import type { Result } from "./result";

const PARSE = 'globalThis.all = process.argv.slice(1).map((path) => JSON.parse(fs.readFileSync(path, "utf8")))';
const LARGE_STATE_BYTES = 200 * 2 ** 20;

const record = (at: number): Attributes => ({
  mode: "managed",
  type: "aws_route53_record",
  name: `record_${at}`,
  provider: 'provider["registry.terraform.io/hashicorp/aws"]',
  instances: [
    {
      schema_version: 2,
      attributes: {
        id: `Z0_host-${at}.example.com_A`,
        fqdn: `host-${at}.example.com`,
        name: `host-${at}`,
        type: "A",
        ttl: 300,
        alias: [],
        health_check_id: "",
        allow_overwrite: null,
        records: [`10.0.${at % 250}.1`, `10.0.${at % 250}.2`],
        weighted_routing_policy: [{ weight: at % 100 }],
      },
      sensitive_attributes: [],
      dependencies: ["aws_route53_zone.this"],
    },
  ],
});

/** Indented as Terraform and the AWS CLI write them. */
function commandsFor({ state, listings, counts }: Account, otherBytes = 0): { check: Command; parse: Command } {
  const each = JSON.stringify({ resources: [record(100_000)] }, null, 2).length - 23;
  const others = Array.from({ length: Math.ceil(otherBytes / each) }, (_, at) => record(100_000 + at));
  const whole = { ...state, resources: [...(state.resources as Attributes[]), ...others] };
  const statePath = join(scratch({ "main.tfstate": JSON.stringify(whole, null, 2) }), "main.tfstate");
  const aws = scratch(
    Object.fromEntries(
      Object.entries(listings).map(([name, listing]) => [`${name}.json`, JSON.stringify(listing, null, 4)]),
    ),
  );
  return {
    check: { argv: checkWith("--state", statePath, "--aws-json", aws, "--scope=account"), verify: finds(counts) },
    parse: { argv: [process.execPath, "-e", PARSE, statePath, ...readdirSync(aws).map((name) => join(aws, name))] },
  };
}

/** Only the attributes that are set: the same comparisons, and far less to parse. */
function leanAccount(resources: number): Account {
  const { fleet, counts } = fleetOf(ACCOUNT, resources);
  return { state: fleet.state(), listings: fleet.listings(), counts };
}

export async function* start(): AsyncIterable<Result> {
  const { check } = commandsFor(recordedAccount(12));
  const { own, bare } = await compare(31, { own: check, bare: { argv: [process.execPath, "-e", "0"] } });
  const work = "`check --aws-json` on 12 resources, against `node -e 0`";
  yield { work, unit: "ms", measured: own.ms, against: bare.ms, target: { atMost: 2.5 } };
}

export async function* files(): AsyncIterable<Result> {
  for (const [shape, accountOf] of Object.entries({ "as Terraform writes them": recordedAccount, lean: leanAccount })) {
    const { check, parse, small } = await compare(5, {
      ...commandsFor(accountOf(20_000)),
      small: commandsFor(accountOf(2000)).check,
    });
    const work = `\`check --aws-json\` on 20,000 resources, ${shape}, against only parsing: time`;
    yield { work, unit: "ms", measured: check.ms, against: parse.ms, target: { atMost: 4 } };
    yield {
      work: "The same: peak memory",
      unit: "MiB",
      measured: check.mebibytes,
      against: parse.mebibytes,
      target: { atMost: 2.5 },
    };
    yield {
      work: "The same, against 2,000 resources",
      unit: "ms",
      measured: check.ms,
      against: small.ms,
      target: { atMost: 11 },
    };
  }
  const { check, parse } = await compare(3, commandsFor(recordedAccount(300), LARGE_STATE_BYTES));
  yield {
    work: "A 200 MB state of mostly other types, against only parsing it",
    unit: "ms",
    measured: check.ms,
    against: parse.ms,
    target: { atMost: 2 },
  };
}
