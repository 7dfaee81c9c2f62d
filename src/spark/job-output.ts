import { type AnalyzeTablesOptions, analyzeTables, type TableAnalysis } from '../api/analyze-tables.js';
import { createDiagnostic, type Note } from '../core/diagnostics.js';
import { InputError } from '../core/errors.js';
import { END_MARK } from './job-sql.js';
import { decodeMessage, isMessage, type Message, type Plan } from './messages.js';
import { DEFAULT_BEST_TABLES, MAX_RULES_PER_TABLE, type WorkerSettings } from './options.js';

const TRUNCATED_OUTPUT = createDiagnostic(
  'truncated-job-output',
  "The job's output is truncated. Run the job again, and save all of its output.",
);

function decodeOutputLine(line: string): Message {
  try {
    return decodeMessage(line);
  } catch (cause) {
    throw new InputError(TRUNCATED_OUTPUT, { cause });
  }
}

/** Returns a note if `ruleCount` is 0 or exceeds `sampleSize`. */
function describeSample(
  { info }: Plan,
  sampleSize: number,
  ruleCount: number,
  bestTables = DEFAULT_BEST_TABLES,
): Note[] {
  if (ruleCount === 0) {
    const { minCount, minConfidence } = info.thresholds ?? {};
    const template = 'No rule has a count of {minCount} and a confidence of {minConfidence}. Decrease the thresholds.';
    const params = { minCount: Number(minCount), minConfidence: { literal: String(minConfidence) } };
    return [createDiagnostic('spark-no-rules', template, params)];
  }
  if (sampleSize === ruleCount) return [];
  return [
    createDiagnostic(
      'spark-rule-sample',
      "The statistics cover all {ruleCount|rule}. The displayed rules come from {sampleSize} that Spark returned: the {rulesPerTable} shortest for each of a measure's top {bestTables|contingency table} ({@bestTables}), and short rules for the summary.",
      { ruleCount, sampleSize, rulesPerTable: MAX_RULES_PER_TABLE, bestTables },
    ),
  ];
}

/** Decodes the standard output of a job and returns its study. Throws InputError if `lines` is truncated. */
export async function analyzeJobOutput(
  lines: AsyncIterable<string>,
  options: WorkerSettings & AnalyzeTablesOptions,
): Promise<TableAnalysis> {
  const tableParts: Message<'tables'>[] = [];
  const sampleParts: Int32Array[] = [];
  let plan: Plan | undefined;
  let isComplete = false;
  for await (const line of lines) {
    isComplete ||= line === END_MARK;
    const message = isMessage(line) ? decodeOutputLine(line) : undefined;
    if (message?.kind === 'plan') plan = message;
    else if (message?.kind === 'tables') tableParts.push(message);
    else if (message?.kind === 'best') sampleParts.push(message.rules);
  }
  if (!isComplete) throw new InputError(TRUNCATED_OUTPUT);
  if (!plan) throw new InputError('no-rows', 'Spark read no rows of data. Check that this is the right input.');
  const header = plan;
  return analyzeTables(
    {
      header,
      tableParts,
      sampleParts,
      describeSample: (sampleSize, ruleCount) => describeSample(header, sampleSize, ruleCount, options.bestTables),
    },
    options,
  );
}
