import { hash } from "node:crypto";
import { join } from "node:path";
import { Readable } from "node:stream";
import { afterEach, expect, it, vi } from "vitest";
import { scratch } from "@/tests/support/scratch";
import { openSession } from "./access";
import { RegionApi } from "./calls";

// Nothing is sent. The handler only notes where each request would have gone.
const hosts = vi.hoisted(() => []);
vi.mock("./transport", () => ({
  pacedHandler: async () => ({
    async handle({ hostname }) {
      hosts.push(hostname);
      const roleCredentials = {
        accessKeyId: "a",
        secretAccessKey: "b",
        sessionToken: "c",
        expiration: Date.now() + 3_600_000,
      };
      const body = hostname.startsWith("sts")
        ? "<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>d</AccessKeyId><SecretAccessKey>e</SecretAccessKey></Credentials></AssumeRoleResult></AssumeRoleResponse>"
        : JSON.stringify({ roleCredentials });
      return { response: { statusCode: 200, headers: {}, body: Readable.from([Buffer.from(body)]) } };
    },
  }),
}));
afterEach(() => vi.unstubAllEnvs());

it("asks for a single sign-on's credentials in its own region, and assumes a role in the fleet's", async () => {
  const home = scratch({
    config: `[sso-session company]
sso_start_url = https://example.com/start
sso_region = us-east-2
[profile person]
sso_session = company
sso_account_id = 111122223333
sso_role_name = Read
[profile fleet]
source_profile = person
role_arn = arn:aws:iam::444455556666:role/read
`,
    [`.aws/sso/cache/${hash("sha1", "company")}.json`]: JSON.stringify({
      accessToken: "t",
      expiresAt: "2099-01-01T00:00:00Z",
    }),
  });
  vi.stubEnv("HOME", home);
  vi.stubEnv("AWS_CONFIG_FILE", join(home, "config"));
  vi.stubEnv("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS", "true");
  vi.stubEnv("AWS_ENDPOINT_URL", undefined);
  await (await openSession({ profile: "fleet" }, "eu-west-1"))("eu-west-1").credentials();
  expect(hosts).toEqual(["portal.sso.us-east-2.amazonaws.com", "sts.eu-west-1.amazonaws.com"]);
});

it("takes a named profile's FIPS setting for every service", async () => {
  const keys = "aws_access_key_id = a\naws_secret_access_key = b";
  vi.stubEnv(
    "AWS_CONFIG_FILE",
    join(scratch({ config: `[profile strict]\nuse_fips_endpoint = true\n${keys}\n` }), "config"),
  );
  vi.stubEnv("AWS_ENDPOINT_URL", undefined);
  const api = new RegionApi((await openSession({ profile: "strict" }, "us-east-1"))("us-east-1"));
  hosts.length = 0;
  // The handler's answers are not these services' own.
  await api.send("ec2", "DescribeSubnets", {}).catch(() => {});
  await api.send("kms", "ListKeys", {}).catch(() => {});
  expect(hosts).toEqual(["ec2-fips.us-east-1.amazonaws.com", "kms-fips.us-east-1.amazonaws.com"]);
});
