import { z } from "zod";

export const checkSchema = z
  .object({
    group: z.enum(["speech", "text", "carriers", "facts", "shutdowns"]),
    name: z.string(),
    status: z.enum(["ok", "note", "warning", "failed"]).describe("A note is an observation that no call depends on"),
    detail: z.string(),
    ms: z.int().optional(),
  })
  .meta({ id: "Check" });

export type Check = z.infer<typeof checkSchema>;

export const doctorReportSchema = z
  .object({ ok: z.boolean().describe("No check failed"), checks: z.array(checkSchema) })
  .meta({ id: "DoctorReport" });

export type DoctorReport = z.infer<typeof doctorReportSchema>;
