/** The case id that a Switch selects when no condition is true. */
export const ELSE = "else";
