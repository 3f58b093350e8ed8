/** Builds an upload's R2 key. It includes `workflowId`, so a run cannot reference another workflow's upload. */
export function buildFileKey(workflowId: string, fileId: string): string {
  return `files/${workflowId}/${fileId}`;
}
