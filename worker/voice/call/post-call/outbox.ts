import { type CompletionSet, Outbox } from "../../../durable/outbox.ts";
import { raceWithTimeout } from "../../../primitives/abortable.ts";
import { POST_CALL_TASKS, type PostCallContext } from "./tasks.ts";

/** Timeout per task attempt. Required because no task is retried until the current attempt ends. */
const TASK_TIMEOUT_MS = 60_000;

/** Attempts each task that is not in `completedTasks`, and adds those that succeed. Rejects if any is incomplete. */
export async function runPostCallTasks(context: PostCallContext, completedTasks: CompletionSet): Promise<void> {
  const outbox: Outbox = new Outbox(
    POST_CALL_TASKS.map((task) => ({
      ...task,
      run: () => outbox.runOnce(task.name, () => raceWithTimeout(task.run(context), TASK_TIMEOUT_MS)),
    })),
    completedTasks,
  );
  if (await outbox.deliver()) return;
  const names = POST_CALL_TASKS.map(({ name }) => name).filter((name) => !completedTasks.has(name));
  throw new Error(`Call ${context.config.id} has incomplete post-call tasks: ${names.join(", ")}`);
}
