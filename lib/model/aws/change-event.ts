export interface Author {
  who: string;
  at: string;
  call: string;
  /** The program that made the call. */
  via?: string;
}

/** What AWS has told of: a call that changed something, or a launch that failed. It is only a hint. */
export interface ChangeEvent {
  account: string;
  region: string;
  /** It is about IAM, which has no regions. */
  isGlobal: boolean;
  at: string;
  /** What it mentions, in lower case. Only the names of watched things are stored. */
  names: string[];
  /** The names of the call's parameters, without their values. */
  parameters: string[];
  /** A failed launch has none. */
  author?: Author;
}
