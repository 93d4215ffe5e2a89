// Describes each API operation's JSON answer from the type of its handler, so that the two cannot part.
// It writes lib/api/answers.json. With --check it only says whether that is current.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import ts from "typescript";

const OUTPUT = "lib/api/answers.json";
const files = readdirSync("lib/api/operations").map((name) => `lib/api/operations/${name}`);
const { options } = ts.parseJsonConfigFileContent(
  ts.readConfigFile("tsconfig.json", ts.sys.readFile).config,
  ts.sys,
  process.cwd(),
);
const program = ts.createProgram(files, { ...options, incremental: false });
const checker = program.getTypeChecker();
const { TypeFlags: Is } = ts;

const schemas = {};
const names = new Map();

/** Types that the project has named become components, which also ends any recursion. */
function componentName(type) {
  const symbol = type.aliasSymbol ?? type.symbol;
  const file = symbol?.declarations?.[0]?.getSourceFile().fileName ?? "";
  const isGeneric = type.aliasTypeArguments?.length || type.typeArguments?.length;
  return /(^|\/)lib\/(?!store\/generated)/.test(file) &&
    !file.includes("node_modules") &&
    !isGeneric &&
    /^[A-Z]/.test(symbol.name)
    ? symbol.name
    : undefined;
}

function unionOf(members) {
  const present = members.filter(({ flags }) => !(flags & (Is.Undefined | Is.Void)));
  const words = present.filter((member) => member.isStringLiteral());
  const others = present.filter((member) => !words.includes(member)).map(schemaOf);
  const all = [
    ...(words.length > 0 ? [{ type: "string", enum: words.map(({ value }) => value).sort() }] : []),
    ...others,
  ];
  const distinct = [...new Map(all.map((schema) => [JSON.stringify(schema), schema]))]
    .sort()
    .map(([, schema]) => schema);
  return distinct.length === 1 ? distinct[0] : { anyOf: distinct };
}

function objectOf(type) {
  const properties = {};
  const required = [];
  for (const property of checker.getPropertiesOfType(type).sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const own = checker.getTypeOfSymbol(property);
    if (own.flags & Is.Undefined) continue;
    const mayBeAbsent = own.isUnion() && own.types.some(({ flags }) => flags & Is.Undefined);
    const description = ts.displayPartsToString(property.getDocumentationComment(checker));
    properties[property.name] = { ...schemaOf(own), ...(description && { description }) };
    if (!mayBeAbsent) required.push(property.name);
  }
  const values = type.getStringIndexType();
  return { type: "object", properties, required, ...(values && { additionalProperties: schemaOf(values) }) };
}

function shapeOf(type) {
  if (type.isUnion()) return unionOf(type.types);
  if (type.flags & Is.StringLike) return { type: "string" };
  if (type.flags & Is.NumberLike) return { type: "number" };
  if (type.flags & Is.BooleanLike) return { type: "boolean" };
  if (type.flags & Is.Null) return { type: "null" };
  if (type.flags & (Is.Void | Is.Undefined)) return { type: "object", maxProperties: 0 };
  if (type.flags & (Is.Unknown | Is.Any | Is.Never)) return {};
  if (type.symbol?.name === "Date") return { type: "string", format: "date-time" };
  return checker.isArrayLikeType(type) ? { type: "array", items: schemaOf(type.getNumberIndexType()) } : objectOf(type);
}

function schemaOf(type) {
  const wanted = componentName(type);
  if (!wanted) return shapeOf(type);
  if (!names.has(type)) {
    let name = wanted;
    for (let number = 2; name in schemas; number++) name = `${wanted}${number}`;
    names.set(type, name);
    schemas[name] = {};
    schemas[name] = shapeOf(type);
  }
  return { $ref: `#/components/schemas/${names.get(type)}` };
}

/** The JSON of operations that stream it, or set headers on it, is that of these types. */
const STREAMED = { "GET /api/v1/reports/period": "PeriodReport", "GET /api/v1/reports/readiness": "ReadinessReport" };
const reportTypes = checker.getExportsOfModule(
  checker.getSymbolAtLocation(program.getSourceFile("lib/model/findings/report.ts")),
);

const routes = {};
function visit(node) {
  ts.forEachChild(node, visit);
  if (!ts.isCallExpression(node) || node.expression.getText() !== "operation") return;
  const property = (name) => node.arguments[0].properties.find((each) => each.name.getText() === name);
  const route = property("route").initializer.text;
  if (!route?.includes("/api/v1/")) return;
  const streamed = reportTypes.find(({ name }) => name === STREAMED[route]);
  if (streamed) routes[route] = schemaOf(checker.getDeclaredTypeOfSymbol(streamed));
  if (property("answers")) return;
  const [signature] = checker.getTypeAtLocation(property("handle")).getCallSignatures();
  routes[route] = schemaOf(checker.getAwaitedType(signature.getReturnType()));
}
for (const file of files) visit(program.getSourceFile(file));

const text = `${JSON.stringify({ routes, schemas }, null, 1)}\n`;
if (!process.argv.includes("--check")) writeFileSync(OUTPUT, text);
else if (readFileSync(OUTPUT, "utf8") !== text) throw new Error(`${OUTPUT} is out of date. Run npm run docs.`);
