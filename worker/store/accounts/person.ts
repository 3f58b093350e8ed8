import { z } from "zod";

/** A reference to a user. Includes `name`, so that it can be displayed after the member is deleted. */
export const personSchema = z.object({ id: z.string(), name: z.string() });

export type Person = z.infer<typeof personSchema>;

export const OPERATOR: Person = { id: "operator", name: "Operator" };

/** Returns the person's `users` id, or null for the operator, who has no row for a foreign key to reference. */
export function getMemberId({ id }: Person): string | null {
  return id === OPERATOR.id ? null : id;
}
