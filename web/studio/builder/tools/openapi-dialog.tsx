import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import type { Tool } from "../../../../worker/graph/tool.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Field } from "../../ui/field.tsx";
import { formatCount } from "../../ui/format.ts";
import { Notice } from "../../ui/notice.tsx";
import { Textarea } from "../../ui/textarea.tsx";
import { CheckList } from "../fields/check-list.tsx";
import { Group } from "../fields/group.tsx";

/**
 * Maximum tool count for preselection. Above it no tool is preselected, because LLM tool selection degrades with many
 * tools.
 */
const MAX_PRESELECTED_TOOLS = 20;

export function OpenApiDialog({ onAdd, onClose }: { onAdd(tools: Tool[]): void; onClose(): void }): ReactElement {
  const [text, setText] = useState("");
  const [selectedNames, setSelectedNames] = useState<string[]>([]);
  const parseMutation = useMutation({
    meta: { quiet: true },
    mutationFn: async () => (await import("../../../../worker/graph/openapi.ts")).importOpenApiTools(text),
    onSuccess: ({ tools }) =>
      setSelectedNames(tools.length <= MAX_PRESELECTED_TOOLS ? tools.map(({ name }) => name) : []),
  });
  const parseResult = parseMutation.data;

  function addSelectedTools(): void {
    onAdd(parseResult?.tools.filter(({ name }) => selectedNames.includes(name)) ?? []);
    onClose();
  }

  const footer = parseResult ? (
    <>
      <Button onClick={parseMutation.reset}>Back</Button>
      <Button type="submit" variant="primary" disabled={selectedNames.length === 0}>
        Add {formatCount(selectedNames.length, "endpoint")}
      </Button>
    </>
  ) : (
    <Button type="submit" variant="primary" disabled={!text.trim()} busy={parseMutation.isPending}>
      Find endpoints
    </Button>
  );

  return (
    <Dialog
      title="Endpoints from OpenAPI"
      description="Each endpoint that you choose becomes a tool."
      footer={footer}
      onSubmit={parseResult ? addSelectedTools : parseMutation.mutate}
      onClose={onClose}
    >
      {parseResult ? (
        <Group label="Endpoints">
          <CheckList items={parseResult.tools} value={selectedNames} onChange={setSelectedNames} />
          {parseResult.warnings.map((warning) => (
            <Notice key={warning} tone="warning">
              {warning}
            </Notice>
          ))}
        </Group>
      ) : (
        <Field label="OpenAPI document" error={parseMutation.error?.message}>
          <Textarea
            className="h-64 font-mono text-xs!"
            spellCheck={false}
            placeholder="Paste it here"
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        </Field>
      )}
    </Dialog>
  );
}
