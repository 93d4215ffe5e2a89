import { CircleCheck, CircleHelp, OctagonX } from "lucide-react";
import type { ReactNode } from "react";
import { capitalised } from "@/lib/base/words";
import type { ChainLink } from "@/lib/model/findings/views";
import { resourceHref } from "../ui/href";
import { Link } from "../ui/link";

const LOOKS = {
  ok: [CircleCheck, "text-good", "bg-surface"],
  broken: [OctagonX, "text-broken", "tinted border-broken text-broken"],
  unknown: [CircleHelp, "text-unknown", "border-dashed border-edge bg-surface"],
} as const;

// Each link draws its own elbow, and the trunk down to the next.
const ELBOW =
  "relative pt-1.5 pl-5 before:absolute before:top-0 before:left-0 before:h-6.5 before:w-5 before:rounded-bl before:border-b before:border-l after:absolute after:inset-y-0 after:left-0 after:border-l after:border-edge last:after:hidden md:first:before:rounded-none md:first:before:border-l-0 md:first:after:top-6.5";

/** Left to right on a wide screen, and as an indented tree on a phone. */
export function Chain({
  link,
  account,
  isRoot = true,
}: {
  link: ChainLink;
  account: string;
  isRoot?: boolean;
}): ReactNode {
  const { noun, name, status, note, resourceKey, links } = link;
  const [Icon, colour, box] = LOOKS[status];
  return (
    <div className="md:flex md:items-start">
      <div data-status={status} className={`flex gap-2 rounded-md border px-2 py-1 md:w-52 md:shrink-0 ${box}`}>
        <Icon role="img" aria-label={status} className={`mt-1.5 size-4 shrink-0 ${colour}`} />
        <div className="min-w-0 text-xs">
          <div className="text-muted">{capitalised(noun)}</div>
          <div className="font-medium text-ink">
            {resourceKey && !isRoot ? (
              <Link href={resourceHref(account, resourceKey)} className="link">
                {name}
              </Link>
            ) : (
              name
            )}
          </div>
          {note && <div className={status === "broken" ? "font-medium" : "text-muted"}>{note}</div>}
        </div>
      </div>
      {links.length > 0 && (
        <ul className="relative ml-4 md:-mt-1.5 md:before:absolute md:before:top-[25px] md:before:-left-4 md:before:w-4 md:before:border-t md:before:border-edge">
          {links.map((next, at) => (
            <li
              key={at}
              className={`${ELBOW} ${next.status === "broken" ? "before:border-dashed before:border-broken" : "before:border-edge"}`}
            >
              <Chain link={next} account={account} isRoot={false} />
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
