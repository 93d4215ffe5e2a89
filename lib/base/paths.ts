import { relative, sep } from "node:path";

/** As Terraform and git write a path, on Windows too. */
export const slashed = (path: string): string => path.replaceAll(sep, "/");

export const relativePath = (from: string, to: string): string => slashed(relative(from, to)) || ".";
