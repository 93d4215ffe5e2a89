import { rmSync } from "node:fs";
import { prepareEmptyDatabase, SCRATCH } from "./scratch";

export default async function prepareScratch(): Promise<void> {
  rmSync(SCRATCH, { recursive: true, force: true });
  await prepareEmptyDatabase();
}
