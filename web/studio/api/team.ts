import { queryOptions } from "@tanstack/react-query";
import type { ApiKey, Invitation, Member } from "../../../worker/api/schemas/account.ts";
import { requestAllPages } from "./client.ts";

/** The shared key prefix for members and invitations, because a change to one can affect the other. */
export const TEAM_QUERY_KEY = ["team"];

export const membersQuery = queryOptions({
  queryKey: [...TEAM_QUERY_KEY, "members"],
  queryFn: () => requestAllPages<Member>("/api/team/members"),
});

export const invitationsQuery = queryOptions({
  queryKey: [...TEAM_QUERY_KEY, "invitations"],
  queryFn: () => requestAllPages<Invitation>("/api/team/invitations"),
});

export const keysQuery = queryOptions({ queryKey: ["keys"], queryFn: () => requestAllPages<ApiKey>("/api/keys") });
