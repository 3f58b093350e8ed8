/**
 * The main module of every worker test. The plugin imports it before each file, so it exports the Durable Object
 * classes only after `loadDurableObjects`, and a file that does not use them does not wait for their modules.
 */
export let Call: unknown;
export let Chat: unknown;
export let Run: unknown;

export async function loadDurableObjects(): Promise<void> {
  ({ Call } = await import("../../worker/voice/call/call-object.ts"));
  ({ Chat } = await import("../../worker/agents/chat/chat-object.ts"));
  ({ Run } = await import("../../worker/agents/run/run-object.ts"));
  // `Run` imports this inside `blockConcurrencyWhile`, whose timeout a slow transform could exceed.
  await import("../../worker/agents/run/run-host.ts");
}
