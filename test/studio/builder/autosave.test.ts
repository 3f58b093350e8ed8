import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { RequestError } from "../../../web/studio/api/client.ts";
import { createAutosaver } from "../../../web/studio/builder/state/autosave.ts";
import { createEditor } from "../../../web/studio/builder/state/editor.ts";
import { openLocalDraftStore } from "../../../web/studio/builder/state/local-draft.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function buildDraft(message: string): any {
  return { format: 1, kind: "voice", nodes: [{ id: "bye", type: "end", message, position: { x: 0, y: 0 } }] };
}

/** Creates a mock server and a mock `Storage`, shared by every tab that `openTab` creates. */
function createHarness() {
  const storageItems = new Map<string, string>();
  const storage: any = {
    get length() {
      return storageItems.size;
    },
    key: (index: number) => [...storageItems.keys()][index],
    getItem: (key: string) => storageItems.get(key),
    setItem: (key: string, value: string) => storageItems.set(key, value),
    removeItem: (key: string) => storageItems.delete(key),
  };
  const server = {
    stored: { id: "w", name: "Gym", revision: 1, draft: buildDraft("first"), behavior: {}, speech: {} } as any,
    fault: undefined as "down" | "drop-response" | undefined,
    read: async () => structuredClone(server.stored),
    async patch({ revision, ...changes }: any) {
      const networkError = new RequestError(0, { code: "no-answer", message: "No answer" });
      if (server.fault === "down") throw networkError;
      if (revision !== server.stored.revision) throw new RequestError(409, { code: "conflict", message: "Stale" });
      server.stored = structuredClone({ ...server.stored, ...changes, revision: revision + 1 });
      if (server.fault) throw networkError;
      return server.read();
    },
  };
  function openTab() {
    const editor = createEditor({} as any, structuredClone(server.stored));
    const autosaver = createAutosaver(editor, server, openLocalDraftStore(storage, "w"));
    const setMessage = (message: string) => editor.change({ draft: buildDraft(message) });
    return {
      editor,
      autosaver,
      setMessage,
      close: autosaver.start(),
      getMessage: () => (editor.getDraft().nodes[0] as any).message,
    };
  }
  return { server, items: storageItems, openTab, getStoredMessage: () => server.stored.draft.nodes[0].message };
}

test("debounces consecutive edits into one save and clears the local draft", async () => {
  const { server, items: storageItems, openTab, getStoredMessage } = createHarness();
  const tab = openTab();
  for (const text of ["s", "se", "second"]) tab.setMessage(text);
  await vi.runAllTimersAsync();
  expect([getStoredMessage(), server.stored.revision, storageItems.size]).toEqual(["second", 2, 0]);
});

test("does not save when opening a workflow without node positions", async () => {
  const { server, openTab } = createHarness();
  delete server.stored.draft.nodes[0].position;
  openTab();
  await vi.runAllTimersAsync();
  expect(server.stored.revision).toBe(1);
});

test("retries a failed save until it succeeds", async () => {
  const { server, openTab, getStoredMessage } = createHarness();
  const tab = openTab();
  server.fault = "down";
  tab.setMessage("second");
  await vi.advanceTimersByTimeAsync(20_000);
  expect(tab.editor.getState().saveError).toBe("No answer");
  server.fault = undefined;
  await vi.runAllTimersAsync();
  expect([getStoredMessage(), tab.editor.getState().saveError]).toEqual(["second", undefined]);
});

test("reports no conflict after a save whose response was lost", async () => {
  const { server, openTab, getStoredMessage } = createHarness();
  const tab = openTab();
  server.fault = "drop-response";
  tab.setMessage("second");
  expect(await tab.autosaver.save()).toBe(false);
  server.fault = undefined;
  tab.setMessage("third");
  expect(await tab.autosaver.save()).toBe(true);
  expect(getStoredMessage()).toBe("third");
});

test("saves an undo that follows a save whose response was lost", async () => {
  const { server, openTab, getStoredMessage } = createHarness();
  const tab = openTab();
  server.fault = "drop-response";
  tab.setMessage("second");
  await tab.autosaver.save();
  server.fault = undefined;
  tab.editor.undo();
  await vi.runAllTimersAsync();
  expect([getStoredMessage(), tab.getMessage()]).toEqual(["first", "first"]);
});

test("restores a closed tab's unsaved edits in the next tab", async () => {
  const { server, items: storageItems, openTab, getStoredMessage } = createHarness();
  const tab = openTab();
  server.fault = "down";
  tab.setMessage("second");
  tab.close();
  await vi.runAllTimersAsync();
  server.fault = undefined;
  expect(openTab().getMessage()).toBe("second");
  await vi.runAllTimersAsync();
  expect([getStoredMessage(), storageItems.size]).toEqual(["second", 0]);
});

test.each([
  ["truncated JSON", '{"revision":1,"par'],
  ["an empty string", ""],
  ["null", "null"],
  ["an object without parts", '{"revision":1}'],
  ["a draft without nodes", '{"revision":1,"parts":{"draft":{}}}'],
  ["a null node", '{"revision":1,"parts":{"draft":{"nodes":[null]}}}'],
])("removes a local draft that is %s, and restores the newest valid one", (_description, entry) => {
  const { items: storageItems, openTab } = createHarness();
  storageItems.set("callsheet:unsaved:w:1", JSON.stringify({ revision: 1, parts: { draft: buildDraft("second") } }));
  storageItems.set("callsheet:unsaved:w:2", entry);
  expect(openTab().getMessage()).toBe("second");
  expect(storageItems.has("callsheet:unsaved:w:2")).toBe(false);
});

test("reports a conflict between two tabs' draft edits, including after a reload", async () => {
  const { openTab, getStoredMessage } = createHarness();
  const [firstTab, secondTab] = [openTab(), openTab()];
  firstTab.setMessage("theirs");
  await firstTab.autosaver.save();
  secondTab.setMessage("mine");
  expect(await secondTab.autosaver.save()).toBe(false);
  secondTab.close();
  await vi.runAllTimersAsync();

  const reloaded = openTab();
  await vi.runAllTimersAsync();
  expect([getStoredMessage(), reloaded.getMessage(), Boolean(reloaded.editor.getState().conflict)]).toEqual([
    "theirs",
    "mine",
    true,
  ]);
  reloaded.autosaver.resolveConflict("theirs");
  expect(reloaded.getMessage()).toBe("theirs");
  reloaded.editor.undo();
  expect(reloaded.getMessage()).toBe("mine");
});

test("merges two tabs' edits to different parts of the workflow", async () => {
  const { server, openTab, getStoredMessage } = createHarness();
  const [firstTab, secondTab] = [openTab(), openTab()];
  firstTab.editor.change({ name: "Studio" });
  await firstTab.autosaver.save();
  secondTab.setMessage("mine");
  expect(await secondTab.autosaver.save()).toBe(true);
  expect([server.stored.name, getStoredMessage(), secondTab.editor.getState().content.name]).toEqual([
    "Studio",
    "mine",
    "Studio",
  ]);
});

test("runAfterSave rejects without running the action if the save fails", async () => {
  const { server, openTab } = createHarness();
  const tab = openTab();
  const publish = vi.fn();
  server.fault = "down";
  tab.setMessage("second");
  await expect(tab.autosaver.runAfterSave(publish)).rejects.toThrow("not saved");
  expect(publish).not.toHaveBeenCalled();
});
