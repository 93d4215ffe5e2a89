/** Something that the user can put right. Its message is safe to show: it never quotes an input's content. */
export class InputError extends Error {
  override name = "InputError";
}

export class NotFoundError extends InputError {
  override name = "NotFoundError";
}

/** A request that is turned away with an HTTP status of its own. */
export class RefusedError extends InputError {
  constructor(
    readonly status: number,
    message: string,
    readonly details: object = {},
  ) {
    super(message);
  }
}

// By name, because errors cross worker threads and separately built bundles.
export const isInputError = (error: unknown): error is InputError =>
  error instanceof Error && (error.name === "InputError" || error.name === "NotFoundError");

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
