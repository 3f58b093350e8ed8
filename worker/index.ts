import { app } from "./api/app.ts";
import type { Env } from "./env.ts";
import { scheduled } from "./scheduled.ts";

export { Chat } from "./agents/chat/chat-object.ts";
export { Run } from "./agents/run/run-object.ts";
export { Leases } from "./store/leases-object.ts";
export { Call } from "./voice/call/call-object.ts";

export default { fetch: app.fetch, scheduled } satisfies ExportedHandler<Env>;
