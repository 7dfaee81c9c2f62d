import { readFile } from 'node:fs/promises';
import { type Note, publishNotes } from '../core/diagnostics.js';
import { createArgumentError, validateOptions } from '../core/options.js';
import { type RunOptions, runSpecs } from '../core/run.js';
import { type ShapeOptions, shapeSpecs } from '../io/inference/shape-options.js';
import { type ReportOptions, reportSpecs } from '../io/report/options.js';
import type { NamedContrast, NamedModel, Result } from '../io/report/result.js';
import type { NamedRules, StudiedSet } from '../io/report/studied-set.js';
import { RuleSet } from '../rules/rule-set.js';
import { type StudyOptions, studySpecs } from '../study/options.js';
import { assertPath } from './file-error.js';
import { rejectOverwrite } from './input-guard.js';
import { writeFileAtomic } from './write-file-atomic.js';

/** The report's notes may name the columns in `ignoreColumns`. Other strings from the data are redacted. */
export interface WriteReportOptions
  extends StudyOptions,
    ReportOptions,
    Pick<ShapeOptions, 'ignoreColumns'>,
    RunOptions {}

export const writeReportSpecs = {
  ...studySpecs,
  ...reportSpecs,
  ignoreColumns: shapeSpecs.ignoreColumns,
  ...runSpecs,
};

/** The workbench page with an empty payload. */
export const workbenchUrl = new URL('./workbench.html', import.meta.url);

/** Rule sets to study, a model or a contrast. */
export type ReportContent = readonly NamedRules[] | NamedModel | NamedContrast;

const isNamedRules = (set: NamedRules | undefined) =>
  typeof set?.name === 'string' &&
  set.rules instanceof RuleSet &&
  (set.study === undefined || Array.isArray(set.study?.diagnostics));

function isReportContent(content: ReportContent): boolean {
  if (Array.isArray(content)) return content.length > 0 && content.every(isNamedRules);
  const { name, model, contrast } = Object(content);
  if (typeof name !== 'string') return false;
  if ('model' in content) return model instanceof RuleSet && model.info.model !== undefined;
  return Array.isArray(contrast?.differences);
}

async function createResult(content: ReportContent, options: WriteReportOptions): Promise<Result> {
  const { createContrastResult, createModelResult } = await import('../io/report/result.js');
  if ('model' in content) return createModelResult(content, options);
  if ('contrast' in content) return createContrastResult(content, options);
  const { createStudiedSet } = await import('../io/report/studied-set.js');
  const sets: StudiedSet[] = [];
  for (const set of content) sets.push(await createStudiedSet(set, options));
  return { kind: 'study', sets };
}

/** `writeReport` for front ends, which render the returned notes with their own spelling of options. */
export async function writeReportFile(
  path: string,
  content: ReportContent,
  options: WriteReportOptions = {},
): Promise<readonly Note[]> {
  assertPath('path', path);
  if (!isReportContent(content)) {
    const expected = "a list such as [{ name: 'Sales', rules }], or { name, model }, or { name, contrast }";
    throw createArgumentError('content', expected, content);
  }
  const validatedOptions = validateOptions(options, writeReportSpecs);
  if ('contrast' in content) rejectOverwrite(path);
  else rejectOverwrite(path, 'model' in content ? [content.model] : content.map(({ rules }) => rules));
  const { encodeReport, splitReportPage } = await import('../io/report/report.js');
  const result = await createResult(content, validatedOptions);
  const state = result.kind === 'study' && result.sets.length > 1 ? 'view=compare' : '';
  const { text, diagnostics } = await encodeReport({ ...result, state }, validatedOptions);
  const [before, , after] = splitReportPage(await readFile(workbenchUrl, 'utf8')) as string[];
  await writeFileAtomic(path, [before, text, after], options.signal);
  return diagnostics;
}

/**
 * Writes the workbench, with `content` embedded, as one HTML file. With several rule sets it opens on their comparison.
 * Returns notes on what the report excludes or could disclose.
 */
export async function writeReport(
  path: string,
  content: ReportContent,
  options?: WriteReportOptions,
): Promise<string[]> {
  return publishNotes(await writeReportFile(path, content, options)).notes;
}
