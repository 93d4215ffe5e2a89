// Real Terraform and the real SDK against the emulator that .ci/with-servers starts.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { offlineEnv, required } from "./env";
import { scratch } from "./scratch";

export const EMULATOR = required("TEST_EMULATOR_URL");
export const ON_EMULATOR = { AWS_ENDPOINT_URL: EMULATOR };
export const HOME_ACCOUNT = "123456789012";
export const IMAGE = "ami-0f1ee7d1ff0000001";
export const FLEET = readFileSync("tests/fixtures/emulator/main.tf", "utf8");
export const SDK = {
  endpoint: EMULATOR,
  region: "us-east-1",
  credentials: { accessKeyId: "testing", secretAccessKey: "testing" },
};

export const resetEmulator = (): Promise<Response> => fetch(`${EMULATOR}/moto-api/reset`, { method: "POST" });

export const runIn = async (cwd: string, command: string, ...args: string[]): Promise<string> =>
  (await promisify(execFile)(command, args, { cwd, env: offlineEnv(ON_EMULATOR), maxBuffer: 2 ** 28 })).stdout;

export const terraformOn = (configuration: string, variables: object = {}) =>
  terraformIn(scratch({ "main.tf": configuration, "terraform.tfvars.json": JSON.stringify(variables) }));

export async function terraformIn(directory: string) {
  const run = (...args: string[]): Promise<string> => runIn(directory, "terraform", ...args);
  await run("init");
  return {
    directory,
    run,
    state: join(directory, "terraform.tfstate"),
    apply: () => run("apply", "-auto-approve", "-no-color", "-parallelism=30"),
  };
}
