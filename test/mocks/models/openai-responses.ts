import { getBearerToken, type HistoryStep, type ProviderProtocol, splitIntoChunks } from "./protocol.ts";

const response = { id: "resp_1", object: "response", created_at: 1, model: "mock" };
const usage = {
  input_tokens: 10,
  output_tokens: 5,
  input_tokens_details: { cached_tokens: 4 },
  output_tokens_details: { reasoning_tokens: 0 },
};

export const openaiResponses: ProviderProtocol = {
  path: /\/v1\/responses$/,
  getApiKey: getBearerToken,
  getToolNames: (body) => body.tools?.map(({ name }: any) => name) ?? [],
  getSteps(body) {
    const steps: HistoryStep[] = [];
    for (const item of body.input) {
      const lastStep = steps.at(-1);
      if (item.type === "function_call_output") steps.push({ result: item.call_id });
      else if (item.type === "function_call" && lastStep && "calls" in lastStep) lastStep.calls.push(item.call_id);
      else steps.push({ calls: item.type === "function_call" ? [item.call_id] : [] });
    }
    return steps;
  },
  getRequestError(body) {
    const isReference = (item: any) =>
      item.type === "item_reference" || (item.type === "reasoning" && !item.encrypted_content);
    return body.store === false && body.input.some(isReference)
      ? "Items are not persisted when store is false."
      : undefined;
  },
  buildEvents({ text, thinking, calls }) {
    const events: object[] = [{ type: "response.created", response }];
    let itemCount = 0;
    function addOutputItem(item: { id: string } & Record<string, unknown>, finalFields: object, deltas: object[] = []) {
      const output_index = itemCount++;
      events.push(
        { type: "response.output_item.added", output_index, item },
        ...deltas.map((delta) => ({ ...delta, item_id: item.id, output_index })),
        { type: "response.output_item.done", output_index, item: { ...item, ...finalFields, status: "completed" } },
      );
    }
    if (thinking)
      addOutputItem({ type: "reasoning", id: "rs_1", summary: [] }, { encrypted_content: "signed-thought" });
    const deltas = splitIntoChunks(text).map((delta) => ({
      type: "response.output_text.delta",
      content_index: 0,
      delta,
    }));
    if (text)
      addOutputItem(
        { type: "message", id: "msg_1", role: "assistant" },
        { content: [{ type: "output_text", text, annotations: [] }] },
        deltas,
      );
    for (const { id, name, input } of calls) {
      const delta = { type: "response.function_call_arguments.delta", delta: input };
      addOutputItem({ type: "function_call", id: `fc_${id}`, call_id: id, name, arguments: "" }, { arguments: input }, [
        delta,
      ]);
    }
    return [...events, { type: "response.completed", response: { ...response, status: "completed", usage } }];
  },
  buildError: (_, message) => ({ error: { message, type: "invalid_request_error", param: null, code: null } }),
};
