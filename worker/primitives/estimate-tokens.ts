const CHARACTERS_PER_TOKEN = 4;

/** Estimates a token count from `characterCount`, for use when the provider reports no usage. */
export function estimateTokens(characterCount: number): number {
  return Math.ceil(characterCount / CHARACTERS_PER_TOKEN);
}
