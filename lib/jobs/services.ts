import type { Logger } from "pino";
import { isInputError, messageOf } from "@/lib/base/errors";
import type { RunTask } from "@/lib/pipeline/tasks";
import { outageOf } from "@/lib/store/database/database";
import type { Store } from "@/lib/store/store";

/** What jobs and API operations work with. */
export interface Services {
  store: Store;
  run: RunTask;
  log: Logger;
  /** Where people reach the dashboard, for links in alerts. */
  publicUrl: string;
}

/** A database error quotes its query before it gives the cause, so only the last line is kept. */
export const causeOf = (error: unknown): string =>
  isInputError(error)
    ? error.message
    : (outageOf(error) ?? `Unexpected error: ${messageOf(error).trim().split("\n").at(-1)?.slice(0, 300)}`);
