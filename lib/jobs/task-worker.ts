import { isInputError, messageOf } from "@/lib/base/errors";
import { runHere, type TaskName } from "@/lib/pipeline/tasks";

export type Outcome = { value: unknown } | { failure: string; isInput: boolean };

/** An error loses its class between threads, so it travels as data. */
export default async function perform({ name, input }: { name: TaskName; input: never }): Promise<Outcome> {
  try {
    return { value: await runHere(name, input) };
  } catch (error) {
    return { failure: messageOf(error), isInput: isInputError(error) };
  }
}
