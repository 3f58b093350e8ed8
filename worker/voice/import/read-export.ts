import { asObject, asObjects } from "../../graph/coerce.ts";
import { isJsonObject, isWithinDepth, type Json, type JsonObject } from "../../graph/json.ts";
import { ImportError } from "./import-error.ts";

const MAX_DEPTH = 100;

const UNSUPPORTED_TEXT_FORMATS: [RegExp, string][] = [
  [/^$/, "is empty"],
  [/^PK/, "looks like a zip archive. Unpack it, and import the JSON file inside"],
  [/^%PDF/, "looks like a PDF"],
  [/^\uFFFD\uFFFD.?\0/s, "looks like UTF-16 text. Save it as UTF-8"],
  [/^.{0,200}\0/s, "is not text"],
  [/^```/, "looks like Markdown. Remove the ``` lines around the JSON"],
  [/^</, "looks like HTML or XML"],
  [/^(---|[\w-]+:\s)/, "looks like YAML"],
  [/^[^\n{[]*[,;\t][^\n]*\n[^\n]*[,;\t]/, "looks like a spreadsheet"],
  [/^[^{[]/, "looks like plain text"],
];

const UNSUPPORTED_JSON_FORMATS: [(file: JsonObject) => unknown, string][] = [
  [
    (file) => file.retellLlmData ?? file.general_prompt ?? asObject(file.response_engine).llm_id,
    "a Retell single-prompt or multi-prompt agent, which has no conversation flow",
  ],
  [
    (file) => file.response_engine,
    "a Retell agent without its flow. Export it from the dashboard, or import the conversation flow itself",
  ],
  [(file) => file.conversation_config, "an ElevenLabs agent"],
  [(file) => file.members, "a Vapi squad, not a workflow"],
  [(file) => asObject(file.model).provider, "a Vapi assistant, not a workflow"],
  [(file) => file.connections && file.nodes, "an n8n workflow"],
  [(file) => file.initial_node, "a Pipecat Flows configuration. Export the flow from the Pipecat Flows editor"],
  [(file) => file.openapi ?? file.swagger, "an OpenAPI document. Add its endpoints under Tools"],
  [(file) => file.dependencies ?? file.devDependencies, "a package.json"],
  [(file) => Array.isArray(file.nodes) && asObjects(file.nodes).length === 0, "a flow with no nodes"],
  [(file) => file.nodes, "a graph from another product"],
];

/** Parses an exported file into an object. Throws an `ImportError` that names the detected format. */
export function readExport(bytes: ArrayBuffer | Uint8Array): JsonObject {
  const text = new TextDecoder().decode(bytes).trim();
  const unsupportedFormat = UNSUPPORTED_TEXT_FORMATS.find(([pattern]) => pattern.test(text.slice(0, 2_000)));
  if (unsupportedFormat && !/^[{[]/.test(text)) throw createFormatError(unsupportedFormat[1]);
  const json = parseJson(text);
  if (!isWithinDepth(json, MAX_DEPTH))
    throw createFormatError(`exceeds the maximum JSON nesting depth of ${MAX_DEPTH}`);
  const file = Array.isArray(json) && json.length === 1 ? json[0] : json;
  if (!isJsonObject(file)) throw createFormatError("is not a single JSON object");
  return file;
}

export function createUnrecognizedFormatError(file: JsonObject): ImportError {
  const formatDescription = UNSUPPORTED_JSON_FORMATS.find(([matches]) => matches(file))?.[1];
  return createFormatError(formatDescription ? `looks like ${formatDescription}` : "is JSON with no nodes");
}

function parseJson(text: string): Json {
  try {
    return JSON.parse(text);
  } catch (error) {
    // Omits the parser's message, because it quotes the file and may contain a credential.
    const position = /position (\d+)/.exec(String(error))?.[1];
    const location = position ? ` at line ${text.slice(0, Number(position)).split("\n").length}` : "";
    throw createFormatError(`contains invalid or truncated JSON${location}`);
  }
}

function createFormatError(description: string): ImportError {
  return new ImportError(
    `The file ${description}. Supported formats are JSON exports from Retell, Vapi, Bland, Pipecat Flows, Dograh and Callsheet.`,
  );
}
