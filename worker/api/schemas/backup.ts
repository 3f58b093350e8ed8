import { z } from "zod";
import { formatSchema } from "../../graph/format.ts";

export const exportPageSchema = z
  .object({
    format: formatSchema,
    /** The id of the exporting deployment. */
    source: z.string(),
    /** A ciphertext that only the exporting deployment's `CALLSHEET_SECRET_KEY` decrypts. */
    keyCheck: z.string().nullable(),
    /** A table's name, `files`, `chat_logs`, `memory_logs` or `run_logs`. */
    section: z.string().max(100),
    items: z.array(z.unknown()).max(1000),
    cursor: z.string().nullable(),
  })
  .meta({ id: "ExportPage" });

export const restoreResultSchema = z.object({ added: z.int(), opensSecrets: z.boolean() }).meta({ id: "Restored" });

export type ExportPage = z.infer<typeof exportPageSchema>;
export type RestoreResult = z.infer<typeof restoreResultSchema>;
