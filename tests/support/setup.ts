import { isOwnSetting, OFFLINE } from "./env";
import { Client } from "./program";

for (const name of Object.keys(process.env)) if (isOwnSetting(name)) delete process.env[name];
Object.assign(process.env, OFFLINE);

Client.checkAnswer = async (...call) => (await import("./answers")).checkAnswer(...call);
