import { expect, test } from "vitest";
import { FRAME_SIZE, loadSileroWeights, SileroModel } from "../../../worker/voice/audio/silero/model.ts";

test("the embedded weights load in workerd and predict a low, non-zero probability for silence", async () => {
  const probability = new SileroModel(await loadSileroWeights()).predict(new Float32Array(FRAME_SIZE));
  expect(probability).toBeGreaterThan(0);
  expect(probability).toBeLessThan(0.1);
});
