import { z } from "zod";
import { reportJsonSchema } from "@/lib/reports/json-schema";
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

function describe({ route, summary, permission, query, body, upload }: Operation): object {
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
        content:
          route === `GET ${PREFIX}/reports`
            ? { "application/json": { schema: { $ref: "#/components/schemas/Report" } } }
            : undefined,
      },
      default: ERROR,
    },
  };
}

/** Made from the schemas that validate the requests. */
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
      schemas: { Report: reportJsonSchema() },
    },
    paths,
  };
}
