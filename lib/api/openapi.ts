import { z } from "zod";
import { ignoreRuleSchema } from "@/lib/engine/ignore-schema";
import { reportJsonSchema } from "@/lib/reports/json-schema";
import answered from "./answers.json";
import type { Operation } from "./operation";

const PREFIX = "/api/v1";
const ERROR = {
  description: "Refused or failed.",
  content: {
    "application/json": { schema: { type: "object", properties: { error: { type: "string" } }, required: ["error"] } },
  },
};

function schemaOf(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return rest;
}

const objectOf = (properties: object): object => ({ type: "object", properties, required: Object.keys(properties) });

const JSON_ANSWERS: Record<string, object> = {
  ...answered.routes,
  [`GET ${PREFIX}/reports`]: { $ref: "#/components/schemas/Report" },
  [`GET ${PREFIX}/reports/audit`]: objectOf({ items: answered.routes["GET /api/v1/audit"].properties.items }),
  [`GET ${PREFIX}/ignore-file`]: objectOf({
    version: { const: 1 },
    ignore: { type: "array", items: schemaOf(ignoreRuleSchema) },
  }),
};

function contentOf({ route, answers = ["application/json"] }: Operation): object {
  const schemaFor = (mediaType: string): object => {
    if (mediaType.endsWith("json"))
      return (mediaType === "application/json" && JSON_ANSWERS[route]) || { type: "object" };
    return mediaType.startsWith("text/") ? { type: "string" } : { type: "string", format: "binary" };
  };
  return Object.fromEntries(
    answers.map((each) => each.split(";")[0] ?? "").map((each) => [each, { schema: schemaFor(each) }]),
  );
}

function describe(operation: Operation): object {
  const { route, summary, permission, query, body, upload } = operation;
  const { properties = {}, required = [] } = query ? schemaOf(query) : {};
  const content = body ? { "application/json": { schema: schemaOf(body) } } : upload && { [upload]: {} };
  return {
    operationId: route
      .replace(PREFIX, "")
      .toLowerCase()
      .replace(/\W+(\w)?/g, (_, letter = "") => letter.toUpperCase()),
    summary,
    "x-permission": permission,
    parameters: [
      ...(route.includes("{id}") ? [{ name: "id", in: "path", required: true, schema: { type: "string" } }] : []),
      ...Object.entries(properties).map(([name, schema]) => ({
        name,
        in: "query",
        required: required.includes(name),
        schema,
      })),
    ],
    requestBody: content && { required: true, content },
    responses: {
      200: {
        description: "Done.",
        content: contentOf(operation),
      },
      default: ERROR,
    },
  };
}

/** Made from the schemas that validate the requests, and from the handlers' types: see scripts/answers.mjs. */
export function openApiOf(operations: Operation[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const operation of operations) {
    const [method = "", path = ""] = operation.route.split(" ");
    if (path.startsWith(PREFIX)) paths[path] = { ...paths[path], [method.toLowerCase()]: describe(operation) };
  }
  return {
    openapi: "3.1.0",
    info: { title: "fleetdiff", version: "1" },
    security: [{ token: [] }],
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      schemas: { ...answered.schemas, Report: reportJsonSchema() },
    },
    paths,
  };
}
