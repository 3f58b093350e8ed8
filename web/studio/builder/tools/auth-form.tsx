import type { ReactElement } from "react";
import type { RequestTemplate } from "../../../../worker/graph/tool.ts";
import { SelectField } from "../fields/select-field.tsx";
import { TemplateField } from "../fields/template-field.tsx";
import { TextField } from "../fields/text-field.tsx";

type Auth = NonNullable<RequestTemplate["auth"]>;

const EMPTY_AUTH: Record<Auth["type"], Auth> = {
  bearer: { type: "bearer", token: "" },
  basic: { type: "basic", username: "", password: "" },
  header: { type: "header", name: "", value: "" },
};
const TYPES = [
  { value: "bearer", label: "Bearer token" },
  { value: "basic", label: "Username and password" },
  { value: "header", label: "Key in a header" },
] as const;
const SECRET_FIELD_PROPS = {
  code: true,
  placeholder: "{{secrets.NAME}}",
  hint: "Add a secret in the studio's Settings and name it here. A value typed here goes into exports.",
};

export function AuthForm({
  value: auth,
  onChange,
}: {
  value: Auth | undefined;
  onChange(auth: Auth | undefined): void;
}): ReactElement {
  return (
    <>
      <SelectField
        label="Authentication"
        emptyLabel="None"
        options={TYPES}
        value={auth?.type}
        onChange={(type) => onChange(type && EMPTY_AUTH[type])}
      />
      {auth?.type === "bearer" && (
        <TemplateField
          label="Token"
          {...SECRET_FIELD_PROPS}
          value={auth.token}
          onChange={(token = "") => onChange({ ...auth, token })}
        />
      )}
      {auth?.type === "basic" && (
        <>
          <TemplateField
            code
            label="Username"
            value={auth.username}
            onChange={(username = "") => onChange({ ...auth, username })}
          />
          <TemplateField
            label="Password"
            {...SECRET_FIELD_PROPS}
            value={auth.password}
            onChange={(password = "") => onChange({ ...auth, password })}
          />
        </>
      )}
      {auth?.type === "header" && (
        <>
          <TextField
            label="Header name"
            placeholder="X-Api-Key"
            value={auth.name || undefined}
            onChange={(name = "") => onChange({ ...auth, name })}
          />
          <TemplateField
            label="Key"
            {...SECRET_FIELD_PROPS}
            value={auth.value}
            onChange={(value = "") => onChange({ ...auth, value })}
          />
        </>
      )}
    </>
  );
}
