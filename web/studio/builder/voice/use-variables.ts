import type { VoiceDocument } from "../../../../worker/voice/document.ts";
import { RESERVED_NAMES } from "../../../../worker/voice/validator/reserved-names.ts";
import type { Variable } from "../../../../worker/voice/variable.ts";
import { useDraft, useEditor } from "../state/context.ts";
import { getNameError } from "../state/name-error.ts";

interface Variables {
  variables: Variable[];
  declareVariable(variable: Variable): void;
  /** Returns an error message if `name` is reserved, in use or not a valid identifier. */
  validateName(name: string): string | undefined;
}

export function useVariables(): Variables {
  const editor = useEditor();
  const variables = useDraft((draft: VoiceDocument) => draft.variables) ?? [];
  return {
    variables,
    declareVariable: (variable) =>
      editor.edit<VoiceDocument>((draft) => ({ ...draft, variables: [...(draft.variables ?? []), variable] })),
    validateName: (name) =>
      RESERVED_NAMES.has(name)
        ? `${name} is built in`
        : getNameError(
            name,
            variables.map((variable) => variable.name),
          ),
  };
}
