/** Hard limits. Input that exceeds one is rejected early, with an error that states the limit. */
export const LIMITS = {
  documentBytes: 1.5 * 1024 * 1024,
  nodes: 2_000,
  edges: 10_000,
  equationCharacters: 2_000,
  equationDepth: 20,
  renderedCharacters: 256 * 1024,
  turnCharacters: 4_000,
  keyedTurnsOnSocket: 500,
  nodesWithoutTurn: 100,
  callMinutes: 55,
  toolResponseBytes: 1024 * 1024,
  runInputBytes: 1024 * 1024,
  uploadBytes: 10 * 1024 * 1024,
  filesPerMessage: 10,
  nesting: 8,
} as const;
