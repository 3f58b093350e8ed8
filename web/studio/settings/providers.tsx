import { useQuery } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { SPEECH_PROVIDER_NAMES } from "../../../worker/voice/speech/settings.ts";
import { PermissionGate } from "../account/permission-gate.tsx";
import { settingsQuery } from "../api/settings.ts";
import { Notice } from "../ui/notice.tsx";
import { QueryBoundary } from "../ui/query-boundary.tsx";
import { Doctor } from "./doctor.tsx";
import { IntegrationStatus } from "./integration-status.tsx";
import { Code, Section } from "./section.tsx";

function ProviderKeys(): ReactElement {
  return (
    <Section
      title="Models and speech"
      description="Fixed lines need no key. Generated replies and real voices need a provider."
    >
      <QueryBoundary query={useQuery(settingsQuery)}>
        {({ providers, local, defaultSpeech }) => (
          <>
            <Notice title="To add a key">
              {local ? (
                <>
                  Put a line such as <Code>OPENAI_API_KEY=sk-…</Code> in <Code>.dev.vars</Code>, or set it in the
                  environment, then start Callsheet again.
                </>
              ) : (
                <>
                  Run, for example, <Code>npx wrangler secret put OPENAI_API_KEY</Code> in the project's folder, then
                  reload this page.
                </>
              )}
            </Notice>
            <p className="text-muted">
              {defaultSpeech
                ? `A workflow that names no speech provider uses: ${SPEECH_PROVIDER_NAMES[defaultSpeech]}.`
                : "No speech provider is set, so web calls use the browser's own speech."}
            </p>
            <ul className="grid gap-3 sm:grid-cols-2 xl:grid-cols-3">
              {providers.map((provider) => (
                <li key={provider.id} className="card p-4">
                  <IntegrationStatus {...provider} />
                </li>
              ))}
            </ul>
          </>
        )}
      </QueryBoundary>
    </Section>
  );
}

export function Providers(): ReactElement {
  return (
    <>
      <ProviderKeys />
      <PermissionGate to="manage">
        <Doctor />
      </PermissionGate>
    </>
  );
}
