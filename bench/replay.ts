import { callOf } from "@/tests/support/aws-wire";
import { type Listening, listen } from "@/tests/support/http";

export interface Replay extends Listening {
  /** Each tape remembers answers of its own. */
  tape: number;
  calls: number;
}

/** Asks the stand-in once and then answers from memory, so that a call costs next to no CPU. */
export async function startReplay(target: string): Promise<Replay> {
  const answers = new Map<string, { type: string; bytes: Buffer }>();
  const replay: Replay = {
    tape: 0,
    calls: 0,
    ...(await listen(async (request, body, response) => {
      replay.calls++;
      const { accessKey, region, action, input } = callOf(request, body);
      const key = JSON.stringify([replay.tape, accessKey, region, action, { ...input, RoleSessionName: "" }]);
      if (!answers.has(key)) {
        const { "content-length": _length, ...headers } = request.headers as Record<string, string>;
        const fresh = await fetch(target, { method: "POST", headers, body: body.toString() });
        answers.set(key, {
          type: fresh.headers.get("content-type") ?? "",
          bytes: Buffer.from(await fresh.arrayBuffer()),
        });
      }

      const answer = answers.get(key);
      response.writeHead(200, { "content-type": answer?.type }).end(answer?.bytes);
    })),
  };
  return replay;
}
