/** Small flows in each vendor's format, written for these tests. */

export const buildStaticInstruction = (text: string) => ({ type: "static_text", text });
export const buildPromptInstruction = (text: string) => ({ type: "prompt", text });
export const buildRetellPromptEdge = (prompt: string, to?: string) => ({
  destination_node_id: to,
  transition_condition: { type: "prompt", prompt },
});
export const buildRetellEquationEdge = (left: string, operator: string, right: string, to: string) => ({
  destination_node_id: to,
  transition_condition: { type: "equation", operator: "&&", equations: [{ left, operator, right }] },
});

export const RETELL_KEY = "live_4f9a8b7c6d5e4f3a2b1c";

export const retellFlow = {
  start_node_id: "node-hello",
  global_prompt: "You book bike repairs for {{shop name}}. It is {{current_time_America/Chicago}}.",
  default_dynamic_variables: { "shop name": "Spokes" },
  knowledge_base_ids: ["kb_1"],
  tools: [
    {
      type: "custom",
      tool_id: "tool-1",
      name: "find_slot",
      url: "https://api.spokes.example/slots",
      headers: { Authorization: `Bearer ${RETELL_KEY}`, "X-Branch": "north" },
      parameters: {
        type: "object",
        required: ["day"],
        properties: { day: { type: "string" }, note: { type: "string" }, via: { const: "phone" } },
      },
      response_variables: { free: "$.slot.free" },
    },
  ],
  mcps: [{ name: "stock", url: "https://mcp.spokes.example/", query_params: { api_key: "abcd" } }],
  components: [
    {
      name: "Survey",
      conversation_flow_component_id: "component-1",
      start_node_id: "rate",
      nodes: [
        {
          id: "rate",
          type: "conversation",
          instruction: buildStaticInstruction("How did we do?"),
          always_edge: buildRetellPromptEdge("Always", "out"),
        },
        { id: "out", type: "end" },
      ],
    },
  ],
  nodes: [
    {
      id: "node-hello",
      type: "conversation",
      display_position: { x: 10, y: 20 },
      instruction: buildStaticInstruction("Welcome to {{shop name}}."),
      skip_response_edge: buildRetellPromptEdge("Skip response", "ask"),
    },
    {
      id: "ask",
      name: "Ask",
      type: "conversation",
      instruction: buildStaticInstruction("Which day?"),
      edges: [buildRetellPromptEdge("The caller names a day", "find"), buildRetellPromptEdge("The caller is angry")],
      finetune_transition_examples: [
        { destination_node_id: "find", transcript: [{ role: "user", content: "Friday" }] },
      ],
    },
    {
      id: "find",
      type: "function",
      tool_id: "tool-1",
      edges: [buildRetellEquationEdge("{{free}}", "==", "true", "survey")],
      else_edge: buildRetellPromptEdge("Else", "text"),
    },
    {
      id: "text",
      type: "sms",
      instruction: buildStaticInstruction("We are full."),
      success_edge: buildRetellPromptEdge("Sent successfully", "bye"),
      failed_edge: buildRetellPromptEdge("Failed to send", "person"),
    },
    { id: "survey", type: "component", component_id: "component-1", else_edge: buildRetellPromptEdge("Else", "bye") },
    {
      id: "person",
      type: "transfer_call",
      transfer_destination: { type: "predefined", number: "+14155550100" },
      edge: buildRetellPromptEdge("Transfer failed", "bye"),
    },
    { id: "bye", type: "end", instruction: buildStaticInstruction("We will ring {{user_number}}.") },
    {
      id: "price",
      type: "conversation",
      instruction: buildPromptInstruction("Give the prices."),
      global_node_setting: {
        condition: "They ask the price",
        cool_down: 3,
        go_back_conditions: [buildRetellPromptEdge("They have heard enough")],
      },
    },
    {
      id: "hours",
      type: "branch",
      edges: [buildRetellEquationEdge("{{current_hour_America/Chicago}}", ">=", "17.5", "bye")],
    },
    {
      id: "facts",
      type: "extract_dynamic_variables",
      variables: [{ name: "error", type: "enum", choices: ["flat", "chain"] }],
      edges: [buildRetellPromptEdge("Variables extracted", "help")],
    },
    {
      id: "help",
      type: "subagent",
      instruction: buildPromptInstruction("Help."),
      tool_ids: ["tool-1"],
      tools: [
        { type: "end_call", name: "end_call" },
        { type: "send_sms", name: "text_them" },
      ],
    },
    { id: "stock", type: "mcp", mcp_id: "stock", mcp_tool_name: "count" },
    { id: "script", type: "code", code: "return 1", else_edge: buildRetellPromptEdge("Else", "bye") },
    { id: "key", type: "press_digit", instruction: buildPromptInstruction("Press 1") },
    { id: "swap", type: "agent_swap", agent_id: "agent_2", edge: buildRetellPromptEdge("Transfer failed") },
    { id: "bridge", type: "bridge_transfer" },
    { id: "cancel", type: "cancel_transfer" },
  ],
};

export const vapiFlow = {
  name: "Library",
  nodes: [
    {
      name: "Ask title",
      type: "conversation",
      isStart: true,
      prompt: "Find the book.",
      messagePlan: {
        firstMessage:
          'Hello {{ member | default: "reader" }}.{% if fine > 0 %} You owe {{fine}}.{% endif %} Which book?',
      },
      variableExtractionPlan: { output: [{ title: "book title", type: "string", enum: [] }] },
    },
    {
      name: "Reserve",
      type: "tool",
      tool: {
        type: "apiRequest",
        name: "reserve",
        method: "POST",
        url: "https://library.example/holds",
        headers: { type: "object", properties: { "x-api-key": { type: "string", value: "shelf-secret" } } },
        body: {
          type: "object",
          properties: { title: { type: "string", value: "{{book title}}" }, phone: { value: "{{customer.number}}" } },
        },
      },
    },
    {
      name: "Bye",
      type: "tool",
      tool: { type: "endCall", messages: [{ type: "request-start", content: "{{book title}} is yours." }] },
    },
    {
      name: "Desk",
      type: "tool",
      globalNodePlan: { enabled: true, enterCondition: "They want a person" },
      tool: { type: "transferCall", destinations: [] },
    },
  ],
  edges: [
    { from: "Ask title", to: "Reserve", condition: { type: "ai", prompt: "A title was given" } },
    { from: "Reserve", to: "Bye", condition: { type: "ai", prompt: "user said yes" } },
  ],
};

export const blandFlow = {
  nodes: [
    {
      id: "1",
      type: "Default",
      data: {
        name: "Ask",
        isStart: true,
        text: "How many guests?",
        extractVars: [["guests", "integer", "The party's size"]],
      },
    },
    {
      id: "2",
      type: "Webhook",
      data: {
        url: "https://tables.example/book",
        method: "POST",
        headers: [["Authorization", "{{SECRET.tables}}"]],
        body: '{"guests": {{guests}}, "note": "For {{guests}}"}',
        responseData: [{ name: "table", data: "$.table" }],
        responsePathways: [
          ["table", ">", "0", { id: "3" }],
          ["BlandStatusCode", ">=", "400", { id: "4" }],
          ["Default/Webhook Completion", "", "", { id: "4" }],
        ],
      },
    },
    { id: "3", type: "End Call", data: { text: "Table {{table}}." } },
    { id: "4", type: "Transfer Call", data: { transferNumber: "+14155550100" } },
    {
      id: "5",
      type: "Knowledge Base",
      data: { isGlobal: true, globalLabel: "They ask about parking", kb: "Parking is free." },
    },
    { globalConfig: { globalPrompt: "You run a bistro." }, position: { x: 0, y: 0 } },
  ],
  edges: [
    { source: "1", target: "2", data: { label: "Gave a number" } },
    { source: "2", target: "3", label: "table > 0" },
  ],
};

const buildSystemMessages = (content: string) => [{ role: "system", content }];

export const pipecatFlow = {
  meta: { name: "Tea" },
  global_functions: [{ name: "quit", description: "They want to stop", next_node_id: "end" }],
  nodes: [
    {
      id: "start",
      type: "initial",
      data: {
        role_messages: buildSystemMessages("You sell tea."),
        task_messages: buildSystemMessages("Ask which tea."),
        pre_actions: [{ type: "tts_say", text: "Tea shop." }],
        functions: [
          {
            name: "choose",
            description: "They chose",
            properties: { tea: { type: "string", enum: ["green", "black"] } },
            required: ["tea"],
            next_node_id: "end",
          },
        ],
      },
    },
    {
      id: "stock",
      type: "node",
      data: {
        task_messages: buildSystemMessages("Check."),
        functions: [
          {
            name: "check",
            decision: {
              action: "result = look()",
              conditions: [{ operator: "==", value: "ok", next_node_id: "end" }],
              default_next_node_id: "start",
            },
          },
        ],
      },
    },
    {
      id: "end",
      type: "end",
      data: { task_messages: buildSystemMessages("Say goodbye."), post_actions: [{ type: "end_conversation" }] },
    },
  ],
  edges: [],
};

export const dograhFlow = {
  name: "Survey",
  workflow_definition: {
    nodes: [
      { id: "0", type: "globalNode", data: { prompt: "Be brief." } },
      {
        id: "1",
        type: "startCall",
        data: { greeting: "Hello {{initial_context.name | fallback:there}}.", prompt: "Greet." },
      },
      {
        id: "2",
        type: "agentNode",
        data: {
          prompt: "Ask for a score.",
          extraction_enabled: true,
          extraction_variables: [{ name: "score", type: "number", prompt: "Out of ten" }],
          document_uuids: ["d"],
        },
      },
      { id: "3", type: "endCall", data: { prompt: "Thanks for the {{score}}.", is_static: true } },
    ],
    edges: [
      { source: "1", target: "2", data: { condition: "Always take this route" } },
      { source: "2", target: "3", data: { condition: "They gave a score", transition_speech: "Noted." } },
    ],
  },
};
