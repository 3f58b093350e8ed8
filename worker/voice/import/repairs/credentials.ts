import { isJsonObject, type Json } from "../../../graph/json.ts";
import { createNameAllocator, toIdentifier } from "../../../graph/names.ts";
import { getStaticOrigin } from "../../../graph/request-url.ts";
import type { RequestTemplate } from "../../../graph/tool.ts";
import type { WorkflowBuilder } from "../workflow-builder.ts";

const CREDENTIAL_HEADER_PATTERN = /auth|key|token|secret|passw|signature|cookie|credential/i;
const CREDENTIAL_FIELD_PATTERN =
  /^(key|auth|sig|authorization)$|(api|access|auth|private)[_-]?key|token$|secret|passw/i;
/** Matches a long alphanumeric token. Excludes media types, which contain a slash, and versions, which are short. */
const CREDENTIAL_VALUE_PATTERN = /^(?=.*\d)(?=.*[a-z])[\w.+=-]{20,}$/i;

/** Minimum length of a credential redacted from free text. Shorter values could match ordinary words in a prompt. */
const MIN_REDACTED_LENGTH = 12;

type RequestLocation = { host: string; nodeId: string | undefined };

/** Replaces credentials in requests with secret references. Their values are never output, including in warnings. */
export class CredentialExtractor {
  readonly #builder: WorkflowBuilder;
  readonly #names = new Map<string, string>();
  readonly #generateUniqueName = createNameAllocator();

  constructor(builder: WorkflowBuilder) {
    this.#builder = builder;
  }

  get credentials(): Set<string> {
    return new Set(this.#names.keys());
  }

  extractCredentials(request: RequestTemplate, nodeId: string | undefined): void {
    const location = { host: getStaticOrigin(request.url ?? "")?.hostname ?? "", nodeId };
    const { headers = {}, query = {} } = request;
    request.url = request.url
      ?.replace(/^(https?:\/\/)([^/?#]+)@/i, (_, scheme, login) => {
        request.headers = Object.assign(headers, { Authorization: `Basic ${login}` });
        return scheme;
      })
      .replace(
        /(?<=[?&])([\w.-]+)=([^&#]+)/g,
        (_, name, value) => `${name}=${this.#replaceInField(name, value, location)}`,
      );
    for (const [name, value] of Object.entries(headers)) {
      const [, scheme = "", credential = ""] = /^((?:Bearer|Basic|Token)\s+)?(.*)$/is.exec(String(value).trim()) ?? [];
      const isCredential =
        scheme ||
        CREDENTIAL_VALUE_PATTERN.test(credential) ||
        (CREDENTIAL_HEADER_PATTERN.test(name) && !/idempotency/i.test(name));
      if (isCredential) headers[name] = scheme + this.#toSecretReference(name, credential, location);
    }
    for (const [name, value] of Object.entries(query))
      if (typeof value === "string") query[name] = this.#replaceInField(name, value, location);
    if (request.body !== undefined) request.body = this.#replaceInBody("", request.body, location);
  }

  #replaceInBody(name: string, value: Json, location: RequestLocation): Json {
    if (typeof value === "string") return this.#replaceInField(name, value, location);
    if (Array.isArray(value)) return value.map((item) => this.#replaceInBody(name, item, location));
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, this.#replaceInBody(key, item, location)]),
    );
  }

  #replaceInField(name: string, value: string, location: RequestLocation): string {
    return CREDENTIAL_FIELD_PATTERN.test(name) ? this.#toSecretReference(name, value, location) : value;
  }

  #toSecretReference(field: string, rawValue: string, { host, nodeId }: RequestLocation): string {
    const placeholder = /^\{\{([^{}]+)\}\}$/.exec(rawValue)?.[1]?.trim();
    const variable = this.#builder.variables.get(placeholder ?? "");
    // A variable's default can also contain a credential, and Bland has its own `SECRET.` references.
    const stored = variable?.default ?? (placeholder?.startsWith("SECRET.") ? placeholder : undefined);
    const isLiteral =
      rawValue !== "" && (!rawValue.includes("{{") || /\w{16}/.test(rawValue.replace(/\{\{[^{}]*\}\}/g, "")));
    if (!isLiteral && stored === undefined) return rawValue;
    const key = isLiteral ? rawValue : String(stored);
    const owner = host.split(".").at(-2) ?? "";
    const preferredName =
      placeholder?.replace(/^SECRET\./, "") ??
      `${owner} ${field.replace(/^x-/i, "").replace(/^authorization$/i, "key")}`;
    const name = this.#names.get(key) ?? this.#generateUniqueName(toIdentifier(preferredName, "key").toUpperCase());
    this.#names.set(key, name);
    this.#builder.addWarning(
      nodeId,
      "secret",
      `The credential in "${field}" was not imported. Add it as the secret ${name}, for the host ${host}.`,
    );
    return `{{ secrets.${name} }}`;
  }
}

/**
 * Returns a function that redacts `keys` from text. Keys are indexed by prefix, so the cost is independent of their
 * count.
 */
export function createCredentialRedactor(keys: Set<string>): (text: string) => string {
  const redactableKeys = [...keys].filter(
    (key) => key.length >= MIN_REDACTED_LENGTH && /\d/.test(key) && !key.startsWith("SECRET."),
  );
  const keysByPrefix = Map.groupBy(redactableKeys, (key) => key.slice(0, MIN_REDACTED_LENGTH));
  return (text) => {
    if (redactableKeys.length === 0 || !/\d/.test(text)) return text;
    let redacted = text;
    for (const word of text.split(/\s+/)) {
      for (let index = 0; index + MIN_REDACTED_LENGTH <= word.length; index++) {
        for (const key of keysByPrefix.get(word.slice(index, index + MIN_REDACTED_LENGTH)) ?? [])
          redacted = redacted.replaceAll(key, "[secret]");
      }
    }
    return redacted;
  };
}
