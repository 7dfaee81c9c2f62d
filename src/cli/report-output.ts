import { reportSpecs } from '../api/output.js';
import { checkApplicability } from '../core/options.js';
import type { ReportOptions } from '../io/report/options.js';
import type { ReportContent, WriteReportOptions } from '../node/write-report.js';
import { forwardOptions, type OutputOptions } from './command.js';
import { isReportPath } from './paths.js';
import { printMessage, printNotes } from './terminal.js';

/** The report options of a model or a contrast, whose rules are never truncated. */
export const redactionSpecs = { keepSmallRules: reportSpecs.keepSmallRules };

/** Throws UsageError on a report option, unless `-o` names a report. */
export function checkReportOptions(options: OutputOptions & ReportOptions): void {
  if (!isReportPath(options.output)) checkApplicability(options, reportSpecs, 'nonReportOutput');
}

/** Writes `content` as a report, and prints what the report excludes. */
export async function emitReport(path: string, content: ReportContent, options: WriteReportOptions): Promise<void> {
  const { writeReportFile, writeReportSpecs } = await import('../node/write-report.js');
  printNotes(await writeReportFile(path, content, forwardOptions(options, writeReportSpecs)));
  printMessage(`Wrote the report to ${path}. Open it in a browser.`);
}
