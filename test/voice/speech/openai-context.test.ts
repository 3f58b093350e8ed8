import { expect, test } from "vitest";
import { RealtimeContext } from "../../../worker/voice/speech/openai/context.ts";

test("splits a turn's audio into items at pauses only, and deletes every item at the next turn", () => {
  const items = new Map<string, string>();
  const context = new RealtimeContext((event: any) => {
    if (event.item) items.set(event.item.id, atob(event.item.content[0].audio));
    else items.delete(event.item_id);
  });
  const utterance = { audio: [] as Uint8Array[], endsInSpeech: false };
  context.beginTurn(utterance, []);
  const appendAudio = (text: string, endsInSpeech: boolean) => {
    utterance.audio.push(Buffer.from(text));
    utterance.endsInSpeech = endsInSpeech;
    return context.buildItemReferences([], utterance).map(({ id }) => items.get(id!));
  };

  expect(appendAudio("four ", false)).toEqual(["four "]);
  expect(appendAudio("sev", true)).toEqual(["four ", "sev"]);
  expect(appendAudio("en ", false)).toEqual(["four ", "seven "]);
  context.beginTurn({ audio: [] }, []);
  expect(items.size).toBe(0);
});
