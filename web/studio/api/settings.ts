import { queryOptions } from "@tanstack/react-query";
import type { PhoneNumber } from "../../../worker/api/schemas/number.ts";
import type { DeploymentSettings } from "../../../worker/api/schemas/settings.ts";
import type { Webhook } from "../../../worker/api/schemas/webhook.ts";
import { requestAllPages, requestJson } from "./client.ts";

export const settingsQuery = queryOptions({
  queryKey: ["settings"],
  queryFn: () => requestJson<DeploymentSettings>("GET", "/api/settings"),
});

export const numbersQuery = queryOptions({
  queryKey: ["numbers"],
  queryFn: () => requestAllPages<PhoneNumber>("/api/numbers"),
});

export interface Secret {
  name: string;
  hosts: string[];
  updatedAt: string;
}

export const secretsQuery = queryOptions({
  queryKey: ["secrets"],
  queryFn: () => requestAllPages<Secret>("/api/secrets"),
});

export function buildNumberPath(number: string): string {
  return `/api/numbers/${encodeURIComponent(number)}`;
}

export const webhooksQuery = queryOptions({
  queryKey: ["webhooks"],
  queryFn: () => requestAllPages<Webhook>("/api/webhooks"),
});
