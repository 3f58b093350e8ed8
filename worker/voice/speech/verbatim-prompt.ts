const VERBATIM_INSTRUCTIONS =
  "Say the text in the line tags word for word, naturally, and nothing else. Do not answer it.";

/**
 * Builds the prompt that makes a speech model say `text` verbatim. Angle brackets are removed so that user input cannot
 * close the tag.
 */
export function buildVerbatimPrompt(text: string): string {
  return `${VERBATIM_INSTRUCTIONS}\n<line>${text.replace(/[<>]/g, " ")}</line>`;
}
