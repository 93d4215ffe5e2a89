// Every answer that a test gets from the API is held against the OpenAPI document of the server that gave it.

import { Ajv2020 } from "ajv/dist/2020.js";
import type { Client } from "./program";

let described: Awaited<ReturnType<typeof descriptionFrom>> | undefined;

async function descriptionFrom(client: Client) {
  const response = await client.send("GET /openapi.json");
  if (!response.ok) throw new Error(`No OpenAPI document: ${response.status}`);
  const document = await response.json();
  return { document, ajv: new Ajv2020({ strict: false, validateFormats: false }).addSchema(document, "api") };
}

export async function checkAnswer(client: Client, route: string, answer: unknown): Promise<void> {
  const [method = "", asked = ""] = route.toLowerCase().split(/[ ?]/);
  if (asked.startsWith("//")) return;
  described ??= await descriptionFrom(client);
  const { document, ajv } = described;
  const path = Object.keys(document.paths).find(
    (each) => document.paths[each][method] && new RegExp(`^${each.replace("{id}", "[^/]+")}$`).test(`/api/v1${asked}`),
  );
  const pointer = ["paths", path ?? "", method, "responses", "200", "content", "application/json", "schema"]
    .map((step) => encodeURIComponent(step.replaceAll("/", "~1")))
    .join("/");
  const validate = ajv.getSchema(`api#/${pointer}`);
  if (!validate?.(answer))
    throw new Error(`${route} answers otherwise than described: ${ajv.errorsText(validate?.errors)}`);
}
