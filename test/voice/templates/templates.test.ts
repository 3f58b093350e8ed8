import { describe, expect, test } from "vitest";
import type { ToolInvocation } from "../../../worker/graph/tool.ts";
import { voiceDocumentSchema } from "../../../worker/voice/document.ts";
import type { CallerInput } from "../../../worker/voice/history.ts";
import { buildVoiceTemplates } from "../../../worker/voice/templates/catalog.ts";
import { findAlternativeSlots, isSlotAvailable } from "../../../worker/voice/templates/demo-calendar.ts";
import { validateVoice } from "../../../worker/voice/validator/validate.ts";
import { createFailureResult, createSuccessResult, startTestCall, type TestCallOptions } from "../engine/harness.ts";

const templates = buildVoiceTemplates("https://callsheet.example");

function mockCalendar({ tool, args }: ToolInvocation) {
  const slot = args as { date: string; time: string };
  return createSuccessResult(
    tool.name === "book_appointment"
      ? { reference: "1234" }
      : { available: isSlotAvailable(slot), alternatives: findAlternativeSlots(slot) },
  );
}

/** Runs `turns` on a template without a model, asserts that no node needed one, and returns the last result. */
function runTemplate(id: string, turns: (string | CallerInput)[], options?: TestCallOptions) {
  const call = startTestCall(templates.find((template) => template.id === id)!.document, {
    respond: mockCalendar,
    ...options,
  });
  const results = [call.opening, ...turns.map((turn) => call.sendTurn(turn))];
  expect(results.flatMap(({ notices }) => notices)).not.toContain("needs-model");
  return results.at(-1)!;
}

test.each(templates)("$name validates without issues and labels every node", ({ document }) => {
  expect(validateVoice(voiceDocumentSchema.parse(document))).toEqual([]);
  expect(document.nodes.filter(({ label }) => !label)).toEqual([]);
});

describe.each(["lead-qualification", "appointment-booking", "support-triage"])("%s", (id) => {
  test.each(["How much does it cost?", "That sounds too expensive"])(
    "responds to %j with the pricing global, then reprompts",
    (text) => {
      const { path, node } = runTemplate(id, [text]);
      expect([path, node]).toEqual([["pricing", runTemplate(id, []).node], runTemplate(id, []).node]);
    },
  );

  test.each(["Can I talk to a real person?", "get me a human", { digits: "0" }])("transfers on %j", (turn) => {
    expect(runTemplate(id, [turn]).outcome).toBe("transferred");
  });

  test("returns to the interrupted node when the transfer is unanswered", () => {
    expect(runTemplate(id, ["operator"], { transfer: () => createFailureResult("no-answer") }).node).toBe(
      runTemplate(id, []).node,
    );
  });
});

test("the Blank template completes after one turn", () => {
  expect(runTemplate("blank", ["hello"]).outcome).toBe("completed");
});

describe("Lead Qualification", () => {
  const runLeadCall = (size: string, timeline: string, budget: string) =>
    runTemplate("lead-qualification", [
      "We plan shifts on paper",
      size,
      timeline,
      budget,
      "Dana Reyes",
      "dana at example dot com",
      "yes",
    ]);

  test("ends as qualified for a team with a budget and a timeline", () => {
    expect(runLeadCall("about twenty", "this quarter", "yes we do")).toMatchObject({
      outcome: "qualified",
      variables: {
        need: "We plan shifts on paper",
        team_size: 20,
        timeline: "this quarter",
        has_budget: true,
        caller_name: "Dana Reyes",
        email: "dana@example.com",
      },
    });
  });

  test("ends as qualified after two failed attempts each at timeline and budget", () => {
    const unsure = ["in the spring", "as soon as we can", "I'm not sure", "I don't know"];
    const turns = ["Rotas", "sixty", ...unsure, "Dana Reyes", "dana at example dot com", "yes"];
    expect(runTemplate("lead-qualification", turns).outcome).toBe("qualified");
  });

  test("ends as nurture for a late timeline or no budget, and as self-serve for a small team", () => {
    expect([runLeadCall("20", "later", "yes").outcome, runLeadCall("20", "this month", "no").outcome]).toEqual([
      "nurture",
      "nurture",
    ]);
    expect(runTemplate("lead-qualification", ["Rotas", "three"]).outcome).toBe("self-serve");
  });
});

describe("Appointment Booking", () => {
  const details = ["Dana Reyes", "yes", "202 555 0123", "yes"];
  const runBookingCall = (turns: string[], options?: TestCallOptions) =>
    runTemplate("appointment-booking", turns, options);

  test("confirms and books an available slot", () => {
    expect(runBookingCall(["Tuesday at three", ...details, "yes please"])).toMatchObject({
      outcome: "booked",
      requests: [
        { invocation: { args: { date: "2027-03-09", time: "15:00", name: "Dana Reyes", phone: "+12025550123" } } },
      ],
    });
  });

  test("prompts only for the missing time, and uses the caller id as the phone number", () => {
    expect(runBookingCall(["tomorrow"]).spokenTexts).toEqual(["What time would suit you on 2027-03-09?"]);
    const environment = { call: { id: "c", channel: "phone", from: "+12025550177" } } as const;
    expect(runBookingCall(["tomorrow", "ten thirty", "Dana Reyes", "yes", "yes"], { environment })).toMatchObject({
      outcome: "booked",
      variables: { time: "10:30", phone: "+12025550177" },
    });
  });

  test("offers alternatives to an unavailable slot, selectable by label or ordinal", () => {
    expect(runBookingCall(["Tuesday at two"]).lines[0].ttsText).toContain(
      "On Tuesday, March 9th I have 1 PM, 1:30 PM or 2:30 PM.",
    );
    expect(runBookingCall(["Tuesday at two", "two thirty", ...details, "yes"])).toMatchObject({
      outcome: "booked",
      variables: { time: "14:30" },
    });
    expect(runBookingCall(["Sunday at ten", "the second one"]).variables).toMatchObject({
      day: "2027-03-15",
      time: "10:00",
    });
    expect(runBookingCall(["Tuesday at two", "none of those"]).spokenTexts).toEqual([
      "What day and time would suit you?",
    ]);
  });

  test.each([
    ["the first one", "2027-03-09", "13:00"],
    ["the second", "2027-03-09", "13:30"],
    ["the third one please", "2027-03-09", "14:30"],
    ["the one o'clock", "2027-03-09", "13:00"],
    ["1:30 works", "2027-03-09", "13:30"],
    ["Thursday at one", "2027-03-11", "13:00"],
    ["how about ten in the morning", "2027-03-09", "10:00"],
  ])("resolves the response %j to the alternatives as %s at %s", (text, day, time) => {
    expect(runBookingCall(["Tuesday at two", text])).toMatchObject({ node: "get_name", variables: { day, time } });
  });

  test.each(["yes, but make it Thursday", "no, Thursday"])(
    "rechecks availability and confirms again after the correction %j",
    (correction) => {
      const turns = ["Tuesday at three", ...details, correction];
      expect(runBookingCall(turns)).toMatchObject({
        path: ["check", "details", "confirm"],
        variables: { day: "2027-03-11", time: "15:00" },
      });
      expect(runBookingCall([...turns, "let me think"]).node).toBe("confirm");
      expect(runBookingCall([...turns, "yes"]).outcome).toBe("booked");
    },
  );

  test("prompts for another time after a rejected confirmation, and retains the contact details", () => {
    expect(runBookingCall(["Tuesday at three", ...details, "no", "Friday at nine", "yes"])).toMatchObject({
      outcome: "booked",
      variables: { day: "2027-03-12", time: "09:00" },
    });
  });

  test("prompts for another time on status 409, and transfers on a calendar timeout", () => {
    const respond = (invocation: ToolInvocation) =>
      invocation.tool.name === "book_appointment" ? createFailureResult("status", 409) : mockCalendar(invocation);
    expect(runBookingCall(["Tuesday at three", ...details, "yes"], { respond }).node).toBe("ask_when");
    expect(runBookingCall(["Tuesday at three"], { respond: () => createFailureResult("timeout") }).outcome).toBe(
      "transferred",
    );
  });

  test("the demo calendar excludes past slots", () => {
    expect(
      findAlternativeSlots({ date: "2027-03-13", time: "09:00" }, "2027-03-13T16:45").map(({ date }) => date),
    ).toEqual(Array(3).fill("2027-03-15"));
    expect(isSlotAvailable({ date: "2027-03-13", time: "09:00" }, "2027-03-13T09:10")).toBe(false);
  });
});

describe("Support Triage", () => {
  const runTriageCall = (turns: (string | CallerInput)[], options?: TestCallOptions) =>
    runTemplate("support-triage", turns, options);

  test("ends as resolved when a restart or password reset fixes the problem", () => {
    expect(runTriageCall(["My internet is down", "The light is red", "yes it is"])).toMatchObject({
      outcome: "resolved",
      variables: { category: "connection" },
    });
    expect(runTriageCall(["I can't log in", "yes"])).toMatchObject({
      outcome: "resolved",
      variables: { category: "account" },
    });
  });

  test("transfers other categories with a briefing", () => {
    const { effects, outcome } = runTriageCall([{ digits: "3" }, "I was charged twice", { digits: "004217" }, "yes"]);
    expect(effects).toContainEqual(
      expect.objectContaining({ briefing: "A billing call. Account 004217. The caller says: I was charged twice" }),
    );
    expect(outcome).toBe("transferred");
  });

  test("collects a callback number when the transfer is busy", () => {
    const turns = ["wifi", "It drops", "no", "4 2 1 7", "yes", "202 555 0123", "yes"];
    expect(runTriageCall(turns, { transfer: () => createFailureResult("busy") })).toMatchObject({
      outcome: "callback",
      variables: { callback_number: "+12025550123" },
    });
  });
});
