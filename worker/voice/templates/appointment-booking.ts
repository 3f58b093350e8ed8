import type { Tool } from "../../graph/tool.ts";
import type { VoiceDocument, VoiceEdge, VoiceNode } from "../document.ts";
import {
  buildHumanTransferGlobal,
  buildPriceObjectionGlobal,
  createElseEdge,
  createEquationEdge,
  createErrorEdge,
  SAMPLE_NUMBER,
  SPEAKING_STYLE,
} from "./builders.ts";

const OPEN_TIMES =
  "{% for open in open_slots %}{% if not loop.first %}{% if loop.last %} or {% else %}, {% endif %}{% endif %}{{ open.time }}{% endfor %}";

const AVAILABILITY_NODES: VoiceNode[] = [
  {
    id: "greeting",
    type: "conversation",
    label: "Greeting",
    firstMessage: "Thanks for calling Riverside Dental. I can book you an appointment.",
    wait: false,
  },
  {
    id: "ask_when",
    type: "conversation",
    label: "Day and time",
    firstMessage: "What day and time would suit you?",
    prompt:
      "Find out the day and the time that the caller wants. Ask only for what they have not given. Do not say whether it is free.",
    reprompt:
      "{% if day %}What time would suit you on {{ day }}?{% elif time %}And which day?{% else %}What day and time would suit you?{% endif %}",
    require: ["day", "time"],
  },
  {
    id: "check",
    type: "request",
    label: "Check availability (demo endpoint)",
    tool: "check_availability",
    args: { date: "{{ day }}", time: "{{ time }}" },
    map: { available: "available", open_slots: "alternatives" },
    filler: "Let me check the calendar.",
  },
  {
    id: "offer",
    type: "conversation",
    label: "Offer other times",
    firstMessage: `I'm sorry, that time isn't free. On {{ open_slots[0].date }} I have ${OPEN_TIMES}. Which would you like?`,
    prompt: `The time that the caller wanted is not free. On {{ open_slots[0].date }} these are: ${OPEN_TIMES}. Ask which they would like, or whether they would rather try another day. Offer no other time.`,
    reprompt: `Would you like ${OPEN_TIMES}, or another day?`,
    extract: ["slot", "day", "time"],
  },
  {
    id: "take_slot",
    type: "set",
    label: "Take that time",
    assign: [
      { variable: "day", value: "{{ slot.date }}" },
      { variable: "time", value: "{{ slot.time }}" },
    ],
  },
  {
    id: "start_over",
    type: "set",
    label: "Forget the time",
    assign: [
      { variable: "day", value: null },
      { variable: "time", value: null },
    ],
  },
];

const BOOKING_NODES: VoiceNode[] = [
  { id: "details", type: "condition", label: "Have their details?" },
  {
    id: "get_name",
    type: "collector",
    label: "Name",
    variable: "caller_name",
    firstMessage: "That time is free. What name should I put it under?",
    reprompt: "Could you tell me your first and last name?",
  },
  { id: "caller_id", type: "set", label: "Use caller ID", assign: [{ variable: "phone", value: "{{ call.from }}" }] },
  {
    id: "get_phone",
    type: "collector",
    label: "Phone number",
    variable: "phone",
    firstMessage: "And what's the best phone number to reach you on?",
    reprompt: "Please say your phone number with its area code, or type it on your keypad.",
  },
  {
    id: "confirm",
    type: "conversation",
    label: "Read back",
    firstMessage: "That's {{ day }} at {{ time }}, for {{ caller_name }}. Shall I book it?",
    reprompt: "Shall I book {{ day }} at {{ time }}? You can also give me another day or time.",
    extract: ["day", "time"],
    require: ["confirmed"],
  },
  {
    id: "book",
    type: "request",
    label: "Book it (demo endpoint)",
    tool: "book_appointment",
    args: { date: "{{ day }}", time: "{{ time }}", name: "{{ caller_name }}", phone: "{{ phone }}" },
    map: { reference: "reference" },
    filler: "One moment while I book that.",
  },
  {
    id: "just_taken",
    type: "conversation",
    label: "Just taken",
    firstMessage: "I'm sorry, someone has just taken that time.",
    wait: false,
  },
  { id: "why_not", type: "condition", label: "Why did it fail?" },
  {
    id: "booked",
    type: "end",
    label: "Booked",
    message: "You're booked for {{ day }} at {{ time }}. Your reference is {{ reference }}. See you then. Goodbye.",
    outcome: "booked",
  },
  {
    id: "front_desk",
    type: "transfer",
    label: "Hand to the front desk",
    message: "I'm sorry, I can't finish this booking myself. I'll put you through to the front desk.",
    to: SAMPLE_NUMBER,
  },
  {
    id: "not_booked",
    type: "end",
    label: "Not booked",
    message:
      "I'm sorry, nobody is free right now, and nothing has been booked. Please call again a little later. Goodbye.",
    outcome: "not-booked",
  },
];

const EDGES: VoiceEdge[] = [
  createElseEdge("greeting", "ask_when"),
  createElseEdge("ask_when", "check"),
  createEquationEdge("check", "{{available}} is_true", "details", "Free"),
  createEquationEdge("check", "{{open_slots}} is_not_empty", "offer", "Other times"),
  createElseEdge("check", "front_desk", "Nothing free"),
  createErrorEdge("check", "front_desk", "Calendar is down"),
  // Excludes a reply such as "Thursday at one", which matches an offered `time` but changes `day`.
  createEquationEdge(
    "offer",
    "{{slot}} exists and not ({{day}} changed and {{time}} == {{slot.time}})",
    "take_slot",
    "Picked one",
  ),
  createEquationEdge("offer", "{{day}} changed or {{time}} changed", "check", "Asked for another"),
  {
    from: "offer",
    to: "start_over",
    type: "prompt",
    label: "None suits",
    condition: "The caller wants none of the offered times",
    examples: ["another day", "none of those", "neither", "none", "different day", "something else", "no thanks"],
  },
  createElseEdge("take_slot", "details"),
  createElseEdge("start_over", "ask_when"),
  createEquationEdge("details", "{{caller_name}} exists and {{phone}} exists", "confirm", "Yes"),
  createElseEdge("details", "get_name", "Not yet"),
  createElseEdge("get_name", "caller_id"),
  createErrorEdge("get_name", "front_desk", "No name"),
  createEquationEdge("caller_id", "{{phone}} exists", "confirm", "Known"),
  createElseEdge("caller_id", "get_phone", "Withheld"),
  createElseEdge("get_phone", "confirm"),
  createErrorEdge("get_phone", "front_desk", "No number"),
  createEquationEdge("confirm", "{{day}} changed or {{time}} changed", "check", "Corrected"),
  createEquationEdge("confirm", "{{confirmed}} is_true", "book", "Yes"),
  createElseEdge("confirm", "start_over", "No"),
  createElseEdge("book", "booked"),
  createErrorEdge("book", "why_not", "Failed"),
  createEquationEdge("why_not", "{{error.status}} == 409", "just_taken", "Taken"),
  createElseEdge("why_not", "front_desk"),
  createElseEdge("just_taken", "start_over"),
  createErrorEdge("front_desk", "not_booked", "No answer"),
];

function buildDemoTools(origin: string): Tool[] {
  const text = { type: "string" };
  return [
    {
      type: "http",
      name: "check_availability",
      description: "Demo endpoint: says whether a time is free in a made-up calendar, and lists others that are.",
      parameters: { type: "object", properties: { date: text, time: text }, required: ["date", "time"] },
      request: {
        url: `${origin}/api/demo/availability`,
        query: { date: "{{ args.date }}", time: "{{ args.time }}", after: "{{ now.date }}T{{ now.time }}" },
      },
    },
    {
      type: "http",
      name: "book_appointment",
      description: "Demo endpoint: gives a reference, and books nothing.",
      parameters: {
        type: "object",
        properties: { date: text, time: text, name: text, phone: text },
        required: ["date", "time", "name", "phone"],
      },
      request: {
        url: `${origin}/api/demo/bookings`,
        body: { date: "{{ args.date }}", time: "{{ args.time }}", name: "{{ args.name }}", phone: "{{ args.phone }}" },
      },
    },
  ];
}

export function buildAppointmentBookingTemplate(origin: string): VoiceDocument {
  const person = buildHumanTransferGlobal("the front desk");
  return {
    format: 1,
    kind: "voice",
    settings: {
      globalPrompt: `You book appointments for Riverside Dental, which is open Monday to Saturday from nine to five. You are calm and friendly. Give no medical advice; in an emergency, tell the caller to hang up and call 911. ${SPEAKING_STYLE}`,
      timezone: "America/New_York",
    },
    variables: [
      { name: "day", type: "date", description: "The day of the appointment", min: "today" },
      { name: "time", type: "time", description: "The time of the appointment", min: "07:00", max: "18:59" },
      { name: "available", type: "boolean", description: "Whether the wanted time is free" },
      { name: "open_slots", type: "json", description: "Other free times, each with a date and a time" },
      {
        name: "slot",
        type: "json",
        description: "The offered time that the caller picks",
        options: "{{ open_slots }}",
        label: "{{ option.time }}",
      },
      { name: "caller_name", type: "name", description: "The patient's name" },
      { name: "phone", type: "phone", description: "A number to reach the patient on" },
      { name: "confirmed", type: "boolean", description: "Whether the caller agrees to book" },
      { name: "reference", type: "digits", description: "The booking's reference" },
    ],
    tools: buildDemoTools(origin),
    start: "greeting",
    nodes: [
      ...AVAILABILITY_NODES,
      ...BOOKING_NODES,
      buildPriceObjectionGlobal(
        "A check-up is ninety dollars. We take most insurance, and you can spread the cost of any treatment.",
      ),
      ...person.nodes,
    ],
    edges: [...EDGES, ...person.edges],
    notes: [
      {
        id: "make_it_yours",
        text: "Make it yours: both tools point at a demo endpoint that books nothing, so give them your own calendar's URLs. In the demo, Sundays are closed, and noon to 1 PM and 2 PM are always taken. Then set your time zone, and your number in both transfers.",
      },
    ],
  };
}
