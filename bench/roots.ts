// `fleetdiff check DIR` on 100 root modules, against ten.
import assert from "node:assert/strict";
import { unique } from "@/lib/base/collections";
import { Fleet } from "@/lib/samples/fleet";
import { startStandIn } from "@/tests/support/aws-stand-in";
import { startBucket } from "@/tests/support/bucket-stand-in";
import { ACCOUNT, REGION } from "@/tests/support/fleets";
import { inS3, SERVICE, serviceIn } from "@/tests/support/repositories";
import { scratch } from "@/tests/support/scratch";
import { finds } from "./fleets";
import { type Command, checkWith, compare } from "./processes";
import type { Result } from "./result";

/** Each root has a state in S3, with a group that has drifted. */
async function repositoryOf(count: number): Promise<Command & { close(): void }> {
  const fleet = new Fleet(ACCOUNT, REGION);
  const files: Record<string, string> = { ".git/HEAD": "" };
  const [aws, bucket] = [await startStandIn([fleet]), await startBucket()];
  for (let at = 0; at < count; at++) {
    const { group, state } = serviceIn(fleet, `svc-${at}`);
    group.aws.MaxSize = 9;
    bucket.objects[`svc-${at}.tfstate`] = state;
    files[`services/svc-${at}/main.tf`] = SERVICE + inS3(`bucket = "states"\nkey = "svc-${at}.tfstate"`);
  }
  return {
    argv: checkWith(scratch(files)),
    env: { AWS_ENDPOINT_URL: aws.url, AWS_ENDPOINT_URL_S3: bucket.url },
    verify(report) {
      finds({ drift: count })(report);
      const calls = aws.calls.splice(0).map(({ action, input }) => JSON.stringify([action, input]));
      assert.deepEqual(calls, unique(calls), "The account must be read once.");
    },
    close() {
      aws.close();
      bucket.close();
    },
  };
}

export async function* roots(): AsyncIterable<Result> {
  const repositories = { many: await repositoryOf(100), few: await repositoryOf(10) };
  const { many, few } = await compare(3, repositories);
  for (const each of Object.values(repositories)) each.close();
  const work = "`check DIR` on 100 root modules with states in S3, against ten";
  yield { work, unit: "ms", measured: many.ms, against: few.ms, target: { atMost: 11 } };
}
