import type { VoiceDocument } from "../document.ts";
import { buildAppointmentBookingTemplate } from "./appointment-booking.ts";
import { buildBlankTemplate } from "./blank.ts";
import { buildLeadQualificationTemplate } from "./lead-qualification.ts";
import { buildSupportTriageTemplate } from "./support-triage.ts";

export interface VoiceTemplate {
  id: string;
  name: string;
  description: string;
  document: VoiceDocument;
}

/** Builds the voice workflow templates. `origin` is this deployment's public origin, which serves the demo endpoint. */
export function buildVoiceTemplates(origin: string): VoiceTemplate[] {
  return [
    {
      id: "lead-qualification",
      name: "Lead Qualification",
      description: "Asks about need, size, timing and budget, takes contact details, and sorts the lead.",
      document: buildLeadQualificationTemplate(),
    },
    {
      id: "appointment-booking",
      name: "Appointment Booking",
      description:
        "Checks a calendar, offers other times, reads the booking back and books it. Ships with a demo calendar.",
      document: buildAppointmentBookingTemplate(origin),
    },
    {
      id: "support-triage",
      name: "Support Triage",
      description: "Classifies the problem, tries the usual fix, and transfers with a briefing if it fails.",
      document: buildSupportTriageTemplate(),
    },
    { id: "blank", name: "Blank", description: "A greeting and a goodbye.", document: buildBlankTemplate() },
  ];
}
