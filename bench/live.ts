// `fleetdiff check` and Terraform, on one emulated account and through one proxy.
import { AutoScaling } from "@aws-sdk/client-auto-scaling";
import { EMULATOR, FLEET, resetEmulator, runIn, SDK, terraformOn } from "@/tests/support/emulator";
import { startProxy } from "@/tests/support/proxy";
import { finds, LATENCY_MS } from "./fleets";
import { checkWith, compare } from "./processes";
import { median, type Result } from "./result";

export async function* live(): AsyncIterable<Result> {
  await resetEmulator();
  const { apply, directory, state } = await terraformOn(FLEET, { services: 100 });
  await apply();
  // The timed runs start the provider themselves, as a user's do.
  await runIn(directory, "terraform", "init");
  await new AutoScaling(SDK).updateAutoScalingGroup({ AutoScalingGroupName: "app-7", MaxSize: 9 });
  const proxy = await startProxy(EMULATOR, LATENCY_MS);
  const env = { AWS_ENDPOINT_URL: proxy.url };
  const calls = { own: [] as number[], terraform: [] as number[] };
  const { own, terraform } = await compare(5, {
    terraform: {
      argv: ["terraform", "plan", "-refresh-only"],
      cwd: directory,
      env,
      verify: () => calls.terraform.push(proxy.calls.splice(0).length),
    },
    own: {
      argv: checkWith("--state", state, "--scope=account"),
      env,
      verify(report) {
        finds({ drift: 1 })(report);
        calls.own.push(proxy.calls.splice(0).length);
      },
    },
  });
  proxy.close();
  const work = "Live check of 100 services, against `terraform plan -refresh-only`";
  yield { work: `${work}: time`, unit: "ms", measured: own.ms, against: terraform.ms, target: { lessBy: 12 } };
  yield {
    work: "The same: calls",
    unit: "calls",
    measured: median(calls.own),
    against: median(calls.terraform),
    target: { lessBy: 20 },
  };
  yield {
    work: "The same: peak memory",
    unit: "MiB",
    measured: own.mebibytes,
    against: terraform.mebibytes,
    target: { lessBy: 7 },
  };
}
