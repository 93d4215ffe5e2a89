import { rmSync } from "node:fs";
import { SCRATCH } from "./scratch";

export default function emptyScratch(): void {
  rmSync(SCRATCH, { recursive: true, force: true });
}
