import { Command } from "commander";
import type { Issue } from "../../worker/graph/issue.ts";
import { formatCount, formatIssues } from "../format.ts";
import { EXIT_INPUT_ERROR, readInput } from "../read-input.ts";

type Report = { file: string; issues: Issue[] };

export const validateCommand = new Command("validate")
  .description("check workflow documents; exits 1 on an error, and 2 on a file that is no document")
  .argument("<files...>", "documents or exported workflows, or - for standard input")
  .option("--strict", "exit 1 on a warning too")
  .option("--json", "print {files: [{file, issues}]}")
  .action(async (files: string[], { strict, json }: { strict?: boolean; json?: boolean }) => {
    const reports: Report[] = [];
    for (const file of files) reports.push({ file, issues: await validateFile(file) });
    const issues = reports.flatMap((report) => report.issues);
    const errorCount = issues.filter(({ severity }) => severity === "error").length;
    const summary = `${formatCount(errorCount, "error")} and ${formatCount(issues.length - errorCount, "warning")} in ${formatCount(files.length, "file")}.`;
    const lines = [...reports.flatMap((report) => formatIssues(report.file, report.issues)), summary];
    console.log(json ? JSON.stringify({ files: reports }) : lines.join("\n"));
    if (issues.some(({ code }) => code === "unreadable")) process.exitCode = EXIT_INPUT_ERROR;
    else if (strict ? issues.length > 0 : errorCount > 0) process.exitCode = 1;
  });

async function validateFile(file: string): Promise<Issue[]> {
  const { importFile } = await import("../../worker/api/import-file.ts");
  const { validateDocument } = await import("../../worker/services/documents.ts");
  const createUnreadableIssues = (message: string): Issue[] => [{ code: "unreadable", severity: "error", message }];
  try {
    const { source, draft } = importFile(await readInput(file));
    return source === "callsheet"
      ? await validateDocument(draft)
      : createUnreadableIssues(`This is a ${source} export. Run callsheet import on it first.`);
  } catch (error) {
    return createUnreadableIssues((error as Error).message);
  }
}
