import type { Checkpoint } from "../storage/checkpoint.ts";

/** A turn that the engine has applied and that can still be rolled back, because nothing irreversible has started. */
export class TurnTransaction {
  /** The checkpoint before the turn, restored on rollback. */
  readonly savepoint: Checkpoint;
  /** Whether an irreversible effect is blocked in `waitForCommit`. */
  hasBlockedEffect = false;
  /** The turn's ID, set while the user is continuing the turn and may retract it. */
  continuedTurnId?: string;
  isRolledBack = false;
  readonly #settled = Promise.withResolvers<void>();

  constructor(savepoint: Checkpoint) {
    this.savepoint = savepoint;
  }

  /** Resolves on commit, and rejects on rollback. */
  async waitForCommit(): Promise<void> {
    this.hasBlockedEffect = true;
    await this.#settled.promise;
    if (this.isRolledBack) throw new Error("The turn was rolled back");
  }

  settle(result: "committed" | "rolled-back"): void {
    this.isRolledBack = result === "rolled-back";
    this.#settled.resolve();
  }
}
