/** An element of TwiML, or of another carrier's dialect of it. */
export interface Verb {
  name: string;
  attributes: Record<string, string>;
  text: string;
  children: Verb[];
}

const TOKEN_PATTERN = /<\?xml[^>]*\?>|<\/(\w+)\s*>|<(\w+)((?:\s+\w+=(?:"[^"<]*"|'[^'<]*'))*)\s*(\/?)>|([^<]+)/gy;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** Parses the verbs of a `<Response>`. Throws on malformed XML, such as unescaped text. */
export function parseVerbs(markup: string): Verb[] {
  const root: Verb = { name: "", attributes: {}, text: "", children: [] };
  const stack = [root];
  let consumedLength = 0;
  for (const [token, closingName, name, attributes = "", isSelfClosing, text] of markup.matchAll(TOKEN_PATTERN)) {
    consumedLength += token.length;
    const parent = stack.at(-1)!;
    if (text) parent.text += unescapeXml(text);
    if (closingName && stack.pop()?.name !== closingName)
      throw new Error(`12100: </${closingName}> has no matching opening tag`);
    if (!name) continue;
    const pairs = [...attributes.matchAll(/(\w+)=(["'])(.*?)\2/gs)].map(([, key, , value]) => [
      key,
      unescapeXml(value!),
    ]);
    const verb = { name, attributes: Object.fromEntries(pairs), text: "", children: [] };
    parent.children.push(verb);
    if (!isSelfClosing) stack.push(verb);
  }
  const [response, extra] = root.children;
  if (consumedLength < markup.length || stack.length > 1 || extra || response?.name !== "Response") {
    throw new Error(`12100: not a well-formed <Response>: ${markup}`);
  }
  return response.children;
}

function unescapeXml(text: string): string {
  return text.replace(/&(?:#(\d+|x[\da-f]+);|(\w+);)?/gi, (_, code?: string, name = "") => {
    const character = code ? String.fromCodePoint(Number(`0${code}`)) : ENTITIES[name];
    if (!character) throw new Error(`12100: unescaped & in "${text}"`);
    return character;
  });
}
