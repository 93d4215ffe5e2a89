// `check DIR` and `fix DIR`, against stand-ins for AWS, a bucket and HCP Terraform.

import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { once } from "node:events";
import { readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { Fleet } from "@/lib/samples/fleet";
import { startStandIn } from "../support/aws-stand-in";
import { startBucket } from "../support/bucket-stand-in";
import { ACCOUNT, REGION } from "../support/fleets";
import { fleetdiff } from "../support/program";
import { askingOnce } from "../support/repeated-calls";
import { inS3, SERVICE, serviceIn } from "../support/repositories";
import { scratch } from "../support/scratch";

const OTHER = "444455556666";
const [home, other] = [new Fleet(ACCOUNT, REGION), new Fleet(OTHER, REGION)];
const [aws, bucket] = [await startStandIn([home, other]), await startBucket()];
afterAll(() => {
  aws.close();
  bucket.close();
});

let count = 0;
/** The state of a new group, which AWS has with these changes. */
function stateOf(changes = {}, fleet = home) {
  const { group, state } = serviceIn(fleet, `svc-${++count}`);
  Object.assign(group.aws, changes);
  return state;
}
const repositoryOf = (files) => scratch({ ".git/HEAD": "", ...files });
const run = (args, env = {}) =>
  fleetdiff(args, { AWS_ENDPOINT_URL: aws.url, AWS_ENDPOINT_URL_S3: bucket.url, HOME: scratch(), ...env });

async function checked(args, env = {}) {
  const { status, stdout, stderr } = await askingOnce(aws, () => run(["check", ...args, "--format=json"], env));
  expect(status, stderr).not.toBe(1);
  const { accounts, findings, notChecked, notes } = JSON.parse(stdout);
  const drift = findings.filter(({ verdict }) => verdict === "drift");
  return {
    status,
    notes,
    states: accounts.flatMap(({ states }) => states.map(({ name }) => name)),
    lines: drift.map(({ state, location }) => `${state} ${location?.file}:${location?.line}`).sort(),
    gaps: Object.fromEntries(
      notChecked.filter(({ kind }) => kind === "not-read").map(({ gap, reason }) => [gap, reason]),
    ),
  };
}
const changesIn = (patch) => patch.match(/^\+.*/gm) ?? [];

describe("finding states", () => {
  it("reads local and S3 backends, their workspaces, and partial configuration", async () => {
    Object.assign(bucket.objects, {
      "whole.tfstate": stateOf({ MaxSize: 9 }),
      "env:/blue/whole.tfstate": stateOf(),
      "env:/blue/deeper/whole.tfstate": "another root's",
      "spaces/green/json": stateOf(),
      "a.tfstate": stateOf(),
      "b.tfstate": stateOf(),
      "init.tfstate": stateOf(),
    });
    const json = { terraform: { backend: { s3: { bucket: "b", key: "json", workspace_key_prefix: "spaces" } } } };
    const top = repositoryOf({
      "live/local/main.tf": SERVICE,
      "live/local/terraform.tfstate.d/dev/terraform.tfstate": stateOf(),
      "live/whole/main.tf": SERVICE + inS3('bucket = "b"\nkey = "whole.tfstate"'),
      "live/json/main.tf": SERVICE,
      "live/json/backend.tf.json": JSON.stringify(json),
      "live/files/main.tf": SERVICE + inS3('bucket = "b"'),
      "live/files/a.s3.tfbackend": '\ufeffkey = "a.tfstate"\r\n',
      "live/files/backends/b.hcl": Buffer.from('\ufeffkey = "b.tfstate"\n', "utf16le"),
      "live/init/main.tf": SERVICE + inS3(""),
      "live/init/.terraform/terraform.tfstate": JSON.stringify({
        backend: { type: "s3", config: { bucket: "b", key: "init.tfstate", workspace_key_prefix: null } },
      }),
      "live/modules/spare/main.tf": SERVICE,
      "elsewhere/main.tf": SERVICE,
    });
    expect(await checked([join(top, "live")])).toEqual({
      status: 2,
      states: [
        "live/files (a.s3.tfbackend)",
        "live/files (backends/b.hcl)",
        "live/init",
        "live/json (green)",
        "live/local (dev)",
        "live/whole",
        "live/whole (blue)",
      ],
      lines: ["live/whole live/whole/main.tf:1"],
      gaps: {},
      notes: [expect.stringContaining("live/modules/spare"), expect.stringContaining("as it is initialised")],
    });
    const { stdout } = await run(["check", join(top, "live/whole"), "--format=sarif"]);
    expect(stdout).toContain('"uri":"live/whole/main.tf"');
  });

  it("names each root whose state it cannot find, until that is accepted or skipped", async () => {
    const files = {
      "good/main.tf": SERVICE,
      "good/terraform.tfstate": stateOf(),
      "never/main.tf": SERVICE,
      "cut/main.tf": SERVICE,
      "cut/terraform.tfstate": '{ "version": 4,',
      "partial/main.tf": inS3('bucket = "b"'),
      "absent/main.tf": inS3('bucket = "b"\nkey = "absent"'),
      "gcs/main.tf": 'terraform {\n backend "gcs" {}\n}',
      "stale/main.tf": inS3('bucket = "b"\nkey = "new"'),
      "stale/.terraform/terraform.tfstate": '{"backend":{"type":"s3","config":{"key":"old"}}}',
      "stack/terragrunt.stack.hcl": "",
    };
    bucket.objects.new = stateOf();
    const { status, gaps } = await checked([repositoryOf(files), "--scope=account"]);
    expect(status).toBe(3);
    expect(gaps).toEqual({
      "state:never": expect.stringMatching(/no state at never\/terraform.tfstate.*fleetdiff.hcl.*root = "never"/),
      "state:cut": expect.stringContaining("JSON"),
      "state:partial": expect.stringContaining("names no key"),
      "state:absent": expect.stringContaining("s3://b/absent"),
      "state:gcs": expect.stringContaining("gcs"),
      "state:stale": expect.stringContaining("initialised with another backend"),
      "state:stack": expect.stringContaining("--state"),
    });
    const top = repositoryOf({
      ...files,
      "fleetdiff.hcl": 'skip = ["{never,cut,gcs,absent,stale}"]',
      "ignore.json": JSON.stringify({
        ignore: ["partial", "stack"].map((root) => ({ gap: `state:${root}`, reason: "No fleets." })),
      }),
    });
    expect(await checked([top, "--ignore-file", join(top, "ignore.json")])).toMatchObject({ status: 0, gaps: {} });
  });

  it.each([
    ['environment "a" {\n  root = "web"\n  varfiles = []\n}', "fleetdiff.hcl:3: there is no setting varfiles"],
    ['environment "a" {\n  root = "wbe"\n}', "fleetdiff.hcl:2: wbe is no folder"],
    [
      'environment "a" {\n  root = "web"\n  var_files = [\n"x.tfvars"]\n}',
      "fleetdiff.hcl:4: web/x.tfvars is not there",
    ],
    ["\nskip = [", "fleetdiff.hcl: it does not parse, near line 2"],
  ])("names the line of a mistake in fleetdiff.hcl: %#", async (text, message) => {
    const { status, stderr } = await run(["check", repositoryOf({ "web/main.tf": SERVICE, "fleetdiff.hcl": text })]);
    expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
  });

  it("sends an HCP token only to the host that it is stored for", async () => {
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=hcp";
    const pem = execFileSync("openssl", [...request.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], {
      stdio: "pipe",
    });
    const states = { "web-prod": stateOf({ MaxSize: 9 }), "old-web-prod": stateOf() };
    const tokens = new Set();
    const server = createServer({ key: pem, cert: pem }, ({ url, headers }, response) => {
      tokens.add(headers.authorization);
      const [, id] = /([\w-]+)\/current-state/.exec(url) ?? [];
      const data = id
        ? { id, attributes: { "hosted-state-download-url": `/${id}` } }
        : Object.keys(states).map((name) => ({ id: name, attributes: { name } }));
      response.end(states[url.slice(1)] ?? JSON.stringify({ data, meta: { pagination: {} } }));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const host = `127.0.0.1:${server.address().port}`;
    const backend = `hostname = "${host}"\norganization = "acme"\ntoken = "in-code"\nworkspaces { prefix = "web-" }`;
    const top = repositoryOf({
      "web/main.tf": `${SERVICE}terraform {\nbackend "remote" {\n${backend}\n}\n}`,
      "ca.pem": pem,
    });
    const storedFor = (name) => ({
      NODE_EXTRA_CA_CERTS: join(top, "ca.pem"),
      TF_TOKEN_app_terraform_io: "for-another-host",
      HOME: scratch({
        ".terraform.d/credentials.tfrc.json": JSON.stringify({ credentials: { [name]: { token: "own" } } }),
      }),
    });

    const refused = await checked([top], storedFor("127.0.0.1"));
    expect([refused.status, refused.gaps["state:web"], tokens.size]).toEqual([
      3,
      expect.stringContaining("no token"),
      0,
    ]);
    expect(await checked([top], storedFor(host))).toMatchObject({ status: 2, states: ["web (prod)"] });
    expect([...tokens]).toEqual(["Bearer own"]);
    expect((await run(["fix", top], storedFor(host))).stderr).toContain("HCP Terraform can set any variable");
    server.close().closeAllConnections();
  });
});

it("names the folders and the state files that it passes over", async () => {
  const top = repositoryOf({
    "web/main.tf": SERVICE,
    "web/terraform.tfstate": stateOf(),
    "web/prod.tfstate": stateOf(),
    "web/.terraform/modules/m/main.tf": SERVICE,
    ".infra/prod/main.tf": SERVICE,
    ".github/ci.yml": "",
  });
  symlinkSync(scratch({ "main.tf": SERVICE }), join(top, "far"));
  symlinkSync("web", join(top, "near"));
  expect((await checked([top])).notes).toEqual([
    expect.stringMatching(/^Hidden or linked .*: .infra and far.$/),
    "State files that no backend names: web/prod.tfstate.",
  ]);
});

it("stops at a variable in fleetdiff.hcl that the root does not have", async () => {
  const top = repositoryOf({
    "main.tf": SERVICE,
    "fleetdiff.hcl": 'environment "a" {\nroot = "."\nvars = { max_szie = 6 }\n}\n',
  });
  expect((await run(["fix", top])).stderr).toContain("fleetdiff.hcl:3: . has no variable max_szie.");
});

describe("accounts", () => {
  const both = JSON.parse(stateOf());
  both.resources.push({ ...JSON.parse(stateOf({ MaxSize: 9 }, other)).resources[0], name: "far" });
  Object.assign(bucket.objects, {
    "all/home.tfstate": stateOf(),
    "all/other.tfstate": stateOf({}, other),
    "all/both.tfstate": JSON.stringify(both),
    "all/notes.txt": "",
  });
  const flags = ["--state", "s3://b/all/", "--role-name", "ops/read"];

  it("reads every state under a prefix, and each of their accounts once", async () => {
    aws.calls.length = 0;
    expect(await checked(flags)).toMatchObject({
      status: 2,
      lines: [expect.stringContaining("s3://b/all/both.tfstate")],
      gaps: {},
      notes: [expect.stringContaining("all/notes.txt")],
    });
    const callsOf = (name) => aws.calls.filter(({ action }) => action === name);
    expect(
      callsOf("AssumeRole")
        .map(({ input }) => input.RoleArn)
        .sort(),
    ).toEqual([ACCOUNT, OTHER].map((account) => `arn:aws:iam::${account}:role/ops/read`));
    expect(callsOf("DescribeAutoScalingGroups")).toHaveLength(2);
  });

  it("makes a gap of an account that it cannot reach", async () => {
    aws.answers.AssumeRole = () => "AccessDenied";
    const { status, gaps } = await checked(flags).finally(() => delete aws.answers.AssumeRole);
    expect([status, gaps]).toEqual([3, { [`account:${OTHER}`]: expect.stringContaining("role/ops/read") }]);
    const top = repositoryOf({ "main.tf": SERVICE, "terraform.tfstate": stateOf({}, other) });
    expect((await checked([top])).gaps).toEqual({ [`account:${OTHER}`]: expect.stringContaining("--role-name") });
  });
});

describe("one patch", () => {
  const byWorkspace = `locals {\n  max = {\n    prod = 6\n    test = 6\n  }\n}\n${SERVICE.replace("var.max_size", "local.max[terraform.workspace]")}`;

  it("holds the edits of several environments to one file, and none that they share", async () => {
    const top = repositoryOf({
      "web/main.tf": byWorkspace,
      "web/terraform.tfstate.d/prod/terraform.tfstate": stateOf({ MaxSize: 9, MinSize: 1 }),
      "web/terraform.tfstate.d/test/terraform.tfstate": stateOf({ MaxSize: 3 }),
    });
    const { status, stdout, stderr } = await run(["fix", top, "--write"]);
    expect([status, changesIn(stdout)]).toEqual([2, ["+++ b/web/main.tf", "+    prod = 9", "+    test = 3"]]);
    expect(stderr).toMatch(/min_size \(drift\) in web \(prod\). An edit at web\/main.tf:\d+ .* in web \(test\)/);
    expect(readFileSync(join(top, "web/main.tf"), "utf8")).toContain("prod = 9\n    test = 3");
  });

  it("takes values from fleetdiff.hcl, and knows its environments with --code too", async () => {
    const listed = (name, files) =>
      `environment "${name}" {\nroot = "${name}"\nstate = "saved.json"\nvar_files = ${JSON.stringify(files)}\n}\n`;
    const top = repositoryOf({
      "fleetdiff.hcl": listed("a", ["../all.tfvars"]) + listed("b", ["../all.tfvars"]) + listed("c", ["c.tfvars"]),
      "all.tfvars": "max_size = 6\n",
      "c/c.tfvars": "max_size = 6\n",
      ...Object.fromEntries(["a", "b", "c"].map((root) => [`${root}/main.tf`, SERVICE + inS3("")])),
      "a/saved.json": stateOf({ MaxSize: 9 }),
      "b/saved.json": stateOf(),
      "c/saved.json": stateOf({ MaxSize: 7 }),
    });
    expect((await checked([top])).lines).toEqual(["a (a) all.tfvars:1", "c (c) c/c.tfvars:1"]);
    const whole = await run(["fix", top]);
    expect(changesIn(whole.stdout)).toEqual(["+++ b/c/c.tfvars", "+max_size = 7"]);
    const plain = await run([
      "fix",
      "--code",
      `${top}/a`,
      "--state",
      `${top}/a/saved.json`,
      "--var-file",
      "../all.tfvars",
    ]);
    for (const { stderr } of [whole, plain])
      expect(stderr).toMatch(/all.tfvars:1 would also change .* the environment b/);
  });
});

describe("Terragrunt", () => {
  const ROOT = `locals {
  env    = read_terragrunt_config(find_in_parent_folders("env.hcl"))
  common = yamldecode(file("common.yaml"))
}
remote_state {
  backend = "s3"
  config = {
    bucket = get_env("NOT_SET", local.common.bucket)
    key    = "\${path_relative_to_include()}/terraform.tfstate"
  }
}
inputs = merge(local.env.locals, { team = dependency.teams.outputs.name })
`;
  const BY_ENVIRONMENT = `variable "env" { default = "prod" }
locals {
  delays = { prod = 7, test = 1 }
}
output "delay" { value = local.delays[var.env] }
`;
  const unit = (inputs, source = "${get_repo_root()}//modules/service") =>
    `include "root" {\n  path = find_in_parent_folders("root.hcl")\n}\nterraform {\n  source = "${source}"\n}\ninputs = {\n${inputs}}\n`;
  function live(units, more = {}) {
    for (const [folder, [, changes]] of Object.entries(units))
      bucket.objects[`${folder}/terraform.tfstate`] = stateOf(changes);
    return repositoryOf({
      "modules/service/main.tf": SERVICE + inS3("") + BY_ENVIRONMENT,
      "live/root.hcl": ROOT,
      "live/common.yaml": "bucket: b\n",
      "live/prod/env.hcl": "locals {\n  max_size = 6\n}\n",
      "live/test/env.hcl": "locals {}\n",
      ...Object.fromEntries(Object.entries(units).map(([folder, [text]]) => [`live/${folder}/terragrunt.hcl`, text])),
      ...more,
    });
  }

  it("edits a unit's own inputs, and no module or include that others share", async () => {
    const top = live({
      "prod/own": [unit("  max_size = 6\n"), { MaxSize: 9, MinSize: 1 }],
      "prod/shared": [unit(""), { MaxSize: 8 }],
      "prod/quiet": [unit("")],
      "test/unset": [unit("  name = 1\n"), { MaxSize: 7 }],
    });
    expect(await checked([top])).toMatchObject({
      gaps: {},
      lines: [
        "live/prod/own live/prod/own/terragrunt.hcl:8",
        "live/prod/own modules/service/main.tf:4",
        "live/prod/shared live/prod/env.hcl:2",
        "live/test/unset modules/service/main.tf:1",
      ],
    });
    const { stdout, stderr } = await run(["fix", top]);
    expect(
      changesIn(stdout)
        .filter((line) => /max_size|\+\+/.test(line))
        .sort(),
    ).toEqual([
      "+  max_size = 7",
      "+  max_size = 9",
      "+++ b/live/prod/own/terragrunt.hcl",
      "+++ b/live/test/unset/terragrunt.hcl",
    ]);
    expect(stderr).toMatch(/live\/prod\/env.hcl:2 would also change max_size .* in the unit live\/prod\/quiet/);
    expect(stderr).toMatch(/modules\/service\/main.tf:4 would also change min_size/);

    const saved = join(scratch({ saved: bucket.objects["prod/own/terraform.tfstate"] }), "saved");
    const plain = await run(["fix", "--code", join(top, "modules/service"), "--state", saved]);
    expect(plain.stderr).toMatch(/would also change min_size .* in the unit \.\.\/\.\.\/live/);
  });

  it("gives inputs to a unit that has none, once", async () => {
    const bare = unit("").replace("inputs = {\n}\n", "");
    const units = { "test/bare": [bare, { MaxSize: 9, MinSize: 1 }], "test/quiet": [bare] };
    const module = `variable "min_size" { default = 2 }\n${SERVICE.replace("= 2", "= var.min_size")}`;
    const { stdout } = await run(["fix", live(units, { "modules/service/main.tf": module + inS3("") })]);
    expect(changesIn(stdout).join("\n")).toMatch(
      /bare\/terragrunt.hcl\n\+\n\+inputs = \{\n\+ {2}max_size = 9\n\+ {2}min_size = 1\n\+\}$/,
    );
  });

  it("edits no input that a generated file makes void", async () => {
    const generating = (path, text) => [
      `${unit("  max_size = 6\n")}generate "a" {\npath = "${path}"\ncontents = <<EOF\n${text}\nEOF\n}\n`,
      { MaxSize: 9 },
    ];
    const top = live({
      "test/values": generating("a.auto.tfvars", "max_size = 6"),
      "test/override": generating("a_override.tf", 'resource "aws_autoscaling_group" "this" { max_size = 6 }'),
      "test/provider": generating("a_override.tf", 'provider "aws" {}'),
    });
    const { stdout, stderr } = await run(["fix", top]);
    expect(changesIn(stdout)).toEqual(["+++ b/live/test/provider/terragrunt.hcl", "+  max_size = 9"]);
    expect(stderr.match(/generates a\S+/g).sort()).toEqual(["generates a.auto.tfvars,", "generates a_override.tf,"]);
  });

  it("uses a downloaded module only in the version that the unit names", async () => {
    const cached = (folder, ref) => ({
      [`live/${folder}/.terragrunt-cache/a/b/service/main.tf`]: SERVICE,
      [`live/${folder}/.terragrunt-cache/a/b/.terragrunt-source-version`]: hash("sha1", `ref=${ref}`, "base64url"),
    });
    const text = unit("  max_size = 6\n", "git::https://example.com/modules.git//service?ref=v2");
    const units = { "test/fresh": [text, { MaxSize: 9, MinSize: 1 }], "test/stale": [text, { MaxSize: 9 }] };
    const top = live(units, { ...cached("test/fresh", "v2"), ...cached("test/stale", "v1") });
    expect((await checked([join(top, "live")])).lines.slice(0, 2)).toEqual([
      "live/test/fresh live/test/fresh/terragrunt.hcl:4",
      "live/test/fresh live/test/fresh/terragrunt.hcl:8",
    ]);
    const { stdout, stderr } = await run(["fix", join(top, "live")]);
    expect(changesIn(stdout)).toEqual(["+++ b/live/test/fresh/terragrunt.hcl", "+  max_size = 9"]);
    expect(stderr).toContain("live/test/stale/terragrunt.hcl is not at hand");
  });

  it("reads a generated backend under a root terragrunt.hcl, runs nothing, and moves no state", async () => {
    const generate = (key) =>
      `generate "backend" {\n  contents = <<-EOF\n${inS3(`bucket = "b"\nkey = "${key}"`)}  EOF\n}\n`;
    Object.assign(bucket.objects, { "old/app": stateOf(), "size-6": stateOf({ MaxSize: 9 }) });
    const top = repositoryOf({
      "terragrunt.hcl": generate("old/${path_relative_to_include()}"),
      "app/main.tf": SERVICE,
      "app/terragrunt.hcl": "include {\n  path = find_in_parent_folders()\n}\n",
      "keyed/main.tf": SERVICE,
      "keyed/terragrunt.hcl": `locals {\n  size = 6\n}\ninputs = { max_size = local.size }\n${generate("size-${local.size}")}`,
      "command/main.tf": SERVICE,
      "command/terragrunt.hcl": generate('${run_cmd("echo", "old/app")}'),
    });
    expect(await checked([top])).toMatchObject({
      states: ["app", "keyed"],
      gaps: { "state:command": expect.stringContaining("key could not be worked out") },
    });
    const { stdout, stderr } = await run(["fix", top]);
    expect([stdout, stderr]).toEqual(["", expect.stringContaining("of Terragrunt's settings")]);
  });
});
