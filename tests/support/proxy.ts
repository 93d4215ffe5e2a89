import { request as forward, type ServerResponse } from "node:http";
import { setTimeout } from "node:timers/promises";
import { type AwsCall, callOf } from "./aws-wire";
import { type Listening, listen } from "./http";

export interface AwsProxy extends Listening {
  calls: AwsCall[];
  /** True when it has dealt with the call itself, which includes never answering. */
  fault?(call: AwsCall, response: ServerResponse): boolean;
}

/** Counts, delays and spoils AWS calls on their way to another loopback server. */
export async function startProxy(target: string, latencyMs = 0): Promise<AwsProxy> {
  const proxy: AwsProxy = {
    calls: [],
    ...(await listen(async (request, body, response) => {
      const call = callOf(request, body);
      proxy.calls.push(call);
      if (proxy.fault?.(call, response)) return;
      await setTimeout(latencyMs);
      const { method, headers, url: path } = request;
      forward(target, { method, headers, path }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
      )
        .on("error", () => response.destroy())
        .end(body);
    })),
  };
  return proxy;
}
