import { z } from "zod";
import { agentDocumentSchema } from "../../agents/document.ts";
import { personSchema } from "../../store/accounts/person.ts";
import { sharingSchema } from "../../store/sharing.ts";
import { behaviorSchema } from "../../voice/behavior.ts";
import { voiceDocumentSchema } from "../../voice/document.ts";
import { speechSettingsSchema } from "../../voice/speech/settings.ts";
import { pageQuerySchema } from "./page.ts";

export const kindSchema = z.enum(["voice", "agent"]);

export const documentSchema = z
  .discriminatedUnion("kind", [voiceDocumentSchema, agentDocumentSchema])
  .meta({ id: "Document" });

const nameSchema = z.string().trim().min(1, "Give it a name").max(200);

export const workflowSummarySchema = z
  .object({
    id: z.string(),
    name: z.string(),
    kind: kindSchema,
    /** The draft's revision number. Incremented by each PATCH, but not by a publish or a rollback. */
    revision: z.int(),
    enabled: z.boolean(),
    publishedVersion: z.int().nullable(),
    /** Whether the draft differs from the published version. True if no version is published. */
    draftDiffers: z.boolean(),
    nodeCount: z.int(),
    sharing: sharingSchema,
    owner: personSchema.nullable(),
    createdAt: z.iso.datetime(),
    updatedAt: z.iso.datetime(),
  })
  .meta({ id: "WorkflowSummary" });

export const workflowSchema = workflowSummarySchema
  .extend({ draft: documentSchema, behavior: behaviorSchema, speech: speechSettingsSchema })
  .meta({ id: "Workflow" });

export const newWorkflowSchema = z.strictObject({
  name: nameSchema,
  draft: documentSchema,
  behavior: behaviorSchema.optional(),
  speech: speechSettingsSchema.optional(),
  sharing: sharingSchema.partial().optional(),
});

/**
 * The body of a workflow PATCH. `sharing` is merged into the stored value. Every other field replaces the stored value.
 */
export const workflowPatchSchema = newWorkflowSchema
  .partial()
  .extend({ enabled: z.boolean().optional(), revision: z.int().optional() });

export const workflowQuerySchema = pageQuerySchema.extend({
  search: z.string().max(200).optional(),
  kind: kindSchema.optional(),
});

export const versionSummarySchema = z
  .object({ version: z.int(), nodeCount: z.int(), publishedBy: personSchema.nullable(), createdAt: z.iso.datetime() })
  .meta({ id: "VersionSummary" });

export const versionSchema = versionSummarySchema.extend({ document: documentSchema }).meta({ id: "Version" });

export const templateSchema = z
  .object({ id: z.string(), name: z.string(), description: z.string(), kind: kindSchema, document: documentSchema })
  .meta({ id: "Template" });

export type WorkflowDocument = z.infer<typeof documentSchema>;
export type WorkflowSummary = z.infer<typeof workflowSummarySchema>;
export type Workflow = z.infer<typeof workflowSchema>;
export type NewWorkflow = z.infer<typeof newWorkflowSchema>;
export type WorkflowPatch = z.infer<typeof workflowPatchSchema>;
export type VersionSummary = z.infer<typeof versionSummarySchema>;
export type Version = z.infer<typeof versionSchema>;
export type Template = z.infer<typeof templateSchema>;
