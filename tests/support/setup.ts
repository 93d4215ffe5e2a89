import { isOwnSetting, OFFLINE } from "./env";

for (const name of Object.keys(process.env)) if (isOwnSetting(name)) delete process.env[name];
Object.assign(process.env, OFFLINE);
