import type { ReactElement } from "react";
import { Notice } from "../../../ui/notice.tsx";
import { createFieldBinder } from "../../fields/field-props.ts";
import { Section } from "../../fields/section.tsx";
import { TextField } from "../../fields/text-field.tsx";
import { useEditor, useEditorState } from "../../state/context.ts";
import { applyPatch } from "../../state/patch.ts";

export function BehaviorTab(): ReactElement {
  const editor = useEditor();
  const behavior = useEditorState((state) => state.content.behavior);
  const isEnabled = useEditorState((state) => state.workflow.enabled);
  const bindField = createFieldBinder({
    value: behavior,
    onChange: (patch) => editor.change({ behavior: applyPatch(behavior, patch) }, `behavior ${Object.keys(patch)}`),
  });
  return (
    <Section title="Behavior" description="One plain prompt, with no graph. It needs no publishing.">
      <Notice tone={isEnabled ? "neutral" : "info"}>
        {isEnabled
          ? "Calls get this only while Enabled is off. It is on now."
          : "Enabled is off, so this is what calls get now."}
      </Notice>
      <TextField
        multiline
        label="Greeting"
        hint="Said word for word when the call starts."
        placeholder="Hello, how can I help?"
        {...bindField("firstMessage")}
      />
      <TextField multiline label="Behavior prompt" placeholder="Help the caller. Be brief." {...bindField("prompt")} />
    </Section>
  );
}
