/** Fit for a text column and its index: no NUL, no half of a surrogate pair, and not too long. */
export const plainText = (text: string, longest = 600): string =>
  text.slice(0, longest).replace(/[\0\p{Surrogate}]/gu, "\uFFFD");

export const termsOf = (text: string): string[] => [...new Set(text.toLowerCase().match(/[\p{L}\p{N}]{1,100}/gu))];
