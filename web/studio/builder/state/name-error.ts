import { idSchema } from "../../../../worker/graph/base-schemas.ts";

export function getNameError(name: string, usedNames: readonly string[]): string | undefined {
  if (usedNames.includes(name)) return `${name} is already in use`;
  return idSchema.safeParse(name).error?.issues[0]?.message;
}
