import type { Report } from "@/lib/model/findings/report";
import type { Chunks } from "./summary";

export async function* writeJson({ head, findings }: Report): Chunks {
  yield JSON.stringify(head, null, 2).slice(0, -2);
  yield ',\n  "findings": [';
  let separator = "";
  for await (const {
    resourceKey: _key,
    valuesDigest: _digest,
    digests: _digests,
    witness: _witness,
    ...finding
  } of findings) {
    yield `${separator}\n    ${JSON.stringify(finding)}`;
    separator = ",";
  }
  yield `${separator && "\n  "}]\n}\n`;
}
