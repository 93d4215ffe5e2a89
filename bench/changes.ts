// A round in which every account has changed, by this checkout and by the last release.

import { ACCOUNTS, install, startAccounts } from "./many-accounts";
import { releasedProgram, THIS_PROGRAM } from "./programs";
import type { Result } from "./result";

export async function* changes(): AsyncIterable<Result> {
  const lastRelease = releasedProgram();
  const accounts = await startAccounts();
  const [own, released] = await Promise.all([install(THIS_PROGRAM, accounts), install(lastRelease, accounts)]);
  // The first round is not compared, so both take it at once. Neither has then been idle for long.
  await Promise.all([own.round("first round"), released.round("first round")]);
  accounts.changeAll();
  const against = await released.round("changes");
  await released.close();
  const measured = await own.round("changes");
  await own.close();
  accounts.close();
  const work = `A round of ${ACCOUNTS.toLocaleString("en-US")} accounts with changes, against ${lastRelease.name}`;
  yield { work, unit: "ms", measured, against, target: { atMost: 1 } };
}
