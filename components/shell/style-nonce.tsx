"use client";
import { setNonce } from "get-nonce";
import { type ReactNode, useEffect, useState } from "react";

/** Dialogs add a style sheet to stop the page scrolling. Only the nonce that the document came with counts. */
export function StyleNonce({ nonce }: { nonce: string }): ReactNode {
  const [first] = useState(nonce);
  useEffect(() => setNonce(first), [first]);
  return null;
}
