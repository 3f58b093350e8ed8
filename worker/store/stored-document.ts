import { customType } from "drizzle-orm/sqlite-core";
import { assertSupportedFormat } from "../graph/format.ts";

/** The document fields that the store uses. Callers supply the full type, as with D1's `first<Row>()`. */
export type StoredDocument = { kind: "voice" | "agent"; nodes: object[]; edges?: object[] };

export function parseStoredDocument<Document>(text: string, label = "The workflow"): Document {
  const document = JSON.parse(text);
  assertSupportedFormat(label, document);
  return document;
}

/** Creates a JSON column that validates the value's `format` version on every read. */
export function createVersionedJsonColumn(label: string) {
  return customType<{ data: unknown; driverData: string }>({
    dataType: () => "text",
    toDriver: (document) => JSON.stringify(document),
    fromDriver: (text) => parseStoredDocument(text, label),
  })();
}
