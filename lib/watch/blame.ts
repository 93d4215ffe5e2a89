// Which of the events that AWS has told of is behind a finding.

import { byText } from "@/lib/base/collections";
import { callsBehind, couldHaveSet, namesOfResource, RULES_OF_RESOURCES } from "@/lib/catalog/trail-calls";
import { lastSegment } from "@/lib/model/aws/arn";
import type { Author, ChangeEvent } from "@/lib/model/aws/change-event";
import type { Finding } from "@/lib/model/findings/finding";

/** A change can take this long to show in AWS's listings. */
const LAG_MS = 10_000;

/** A cause ends with the name of what is at fault. */
const dependencyIn = (cause = ""): string => lastSegment(cause.slice(cause.lastIndexOf(" ") + 1));

/**
 * `span` runs from the last look that did not show the finding to the first that did. What was done outside it, perhaps
 * by someone else, did not cause it.
 */
export function authorBehind(
  finding: Finding,
  span: { from: Date; to: Date },
  events: ChangeEvent[],
): Author | undefined {
  const calls = callsBehind(finding);
  const isOfResource = RULES_OF_RESOURCES.includes(finding.rule);
  const wanted = isOfResource ? namesOfResource(finding) : [dependencyIn(finding.cause)];

  function isBehind({ author, parameters, names, region, isGlobal, at }: ChangeEvent): boolean {
    if (!author || !calls.includes(author.call) || !couldHaveSet(author.call, parameters, finding)) return false;
    const isInSpan = Date.parse(at) >= Number(span.from) - LAG_MS && Date.parse(at) <= Number(span.to);
    return (
      isInSpan && (isGlobal || region === finding.region) && wanted.every((name) => names.includes(name.toLowerCase()))
    );
  }
  return events.filter(isBehind).sort((a, b) => byText(b.at, a.at))[0]?.author;
}
