import { useParams } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { BuilderPage } from "../builder/builder-page.tsx";

export function BuilderRoute(): ReactElement {
  const { workflowId } = useParams({ from: "/workflows/$workflowId" });
  return <BuilderPage key={workflowId} workflowId={workflowId} />;
}
