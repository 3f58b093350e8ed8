import { parseArgs } from "node:util";
import { z } from "zod";

export const PARTS = [
  "cascade",
  "openai",
  "gemini",
  "peer",
  "generated",
  "no-stt",
  "openai-stt",
  "noisy",
  "noise",
  "interruptions",
] as const;

const flagsSchema = z.object({
  only: z
    .string()
    .transform((list) => list.split(","))
    .pipe(z.array(z.enum(PARTS)))
    .default([...PARTS]),
  "per-kind": z.coerce.number().int().min(1).optional(),
  seed: z.coerce.number().int().default(1),
  concurrency: z.coerce.number().int().min(1).default(24),
  delays: z.enum(["typical", "slow"]).default("typical"),
  verbose: z.boolean().default(false),
});

export function parseFlags(args = process.argv.slice(2)) {
  const names = Object.keys(flagsSchema.shape);
  const options = Object.fromEntries(
    names.map((name) => [name, { type: name === "verbose" ? "boolean" : "string" } as const]),
  );
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const { data, error } = flagsSchema.safeParse(values);
  if (error) throw new Error(z.prettifyError(error));
  if (positionals.length !== 1) {
    throw new Error(`Usage: npm run bench -- turns DIRECTORY [${names.map((name) => `--${name}`).join("] [")}]`);
  }
  return { ...data, directory: positionals[0]! };
}
