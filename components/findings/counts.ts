import { plural } from "@/lib/base/words";
import type { Counts } from "@/lib/model/findings/finding";

/** The overview and the list count findings alike, and say the same about the rest. */
export function besidesAlarms({ unknown = 0, notice = 0 }: Counts): string {
  const others = [
    unknown > 0 && plural(unknown, "thing that could not be checked", "things that could not be checked"),
    notice > 0 && plural(notice, "notice"),
  ].filter(Boolean);
  return others.length > 0 ? ` Not counted: ${others.join(" and ")}.` : "";
}
