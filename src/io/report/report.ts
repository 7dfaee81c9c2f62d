import { type Annotated, publishNotes } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import type { RunOptions } from '../../core/run.js';
import type { ContingencyTables, Counts, Measure } from '../../measures/measure.js';
import { scoreTables } from '../../measures/score.js';
import { createTableLookup } from '../../rules/contingency-tables.js';
import type { Model } from '../../rules/model.js';
import { type RuleColumns, RuleSet } from '../../rules/rule-set.js';
import { createRedundancyFilter } from '../../selection/redundancy/filter.js';
import { chooseFormatVersion, FORMAT_VERSION } from '../rules/header.js';
import { DEFAULT_REPORT_RULES, type ReportOptions } from './options.js';
import { packPayload, unpackPayload } from './payload.js';
import { redactResult } from './redact-result.js';
import type { ContrastResult, ModelResult, Result } from './result.js';
import { findFullTables, isPartial, type StudiedSet } from './studied-set.js';

/** Returns the prefix of a payload. */
const formatVersionPrefix = (version: number): string => `rulescope-report-${version}:`;
/** The element that contains the payload. Base64 contains no `<`, so the payload cannot close it. */
const PAYLOAD_TAG = '<script type="text/plain" id="report">';

export type Report = Result & {
  /** The initial view state, encoded as a URL fragment. */
  state: string;
};

/** A report cannot contain code, so custom measures are stored as their values on `tables`. */
interface SerializedMeasures {
  tables: ContingencyTables;
  measures: (Omit<Measure, 'compute' | 'rankKey'> & { values: Float64Array; keys?: Float64Array })[];
}

type SerializedSet = Omit<StudiedSet, 'rules' | 'ownMeasures'> & {
  rules: RuleColumns;
  ownMeasures?: SerializedMeasures;
};

/** Studies of format versions 1 and 2 have no `kind`. */
export type SerializedResult =
  { kind?: 'study'; sets: SerializedSet[] } | (Omit<ModelResult, 'model'> & { model: RuleColumns }) | ContrastResult;

/** Returns only the counts of `tables`, without any per-rule index. */
const pickCounts = ({ n, size, na, nb, nab, weight }: ContingencyTables): ContingencyTables => ({
  n,
  size,
  na,
  nb,
  nab,
  weight,
});

function serializeMeasures(measures: readonly Measure[], tables: ContingencyTables): SerializedMeasures {
  return {
    tables,
    measures: measures.map((measure) => ({
      ...measure,
      values: scoreTables(measure, tables),
      keys: measure.rankKey && scoreTables({ ...measure, compute: measure.rankKey }, tables),
    })),
  };
}

/** Returns measures that look up the stored values. They are NaN on any table that was not stored. */
function deserializeMeasures({ tables, measures }: SerializedMeasures): Measure[] {
  const findTable = createTableLookup(tables);
  const createLookup = (values: Float64Array) => (counts: Counts) => values[findTable(counts)] ?? Number.NaN;
  return measures.map(({ values, keys, ...measure }) => ({
    ...measure,
    compute: createLookup(values),
    rankKey: keys && createLookup(keys),
  }));
}

function serializeSet(set: StudiedSet): SerializedSet {
  const { tables, ownMeasures } = set;
  return {
    ...set,
    tables: tables && pickCounts(tables),
    ownMeasures:
      ownMeasures.length > 0
        ? serializeMeasures(ownMeasures, pickCounts(findFullTables(set) ?? set.rules.getTables()))
        : undefined,
  };
}

/** Reports of release 0.1 have `notes` but no `diagnostics`. */
const addDiagnostics = <Result extends Annotated>(result: Result): Result => ({
  ...result,
  diagnostics: result.diagnostics ?? result.notes,
});

/** Restores the `RuleSet` and the custom measures of a set. */
function deserializeSet({ rules, study, ownMeasures, ...rest }: SerializedSet): StudiedSet {
  const [info, studyInfo] = [rules.info, study.info].map((storedInfo) => ({
    ...addDiagnostics(storedInfo),
    ...(storedInfo.load && { load: addDiagnostics(storedInfo.load) }),
  }));
  return {
    ...rest,
    rules: new RuleSet({ ...rules, info }),
    study: { ...addDiagnostics(study), info: studyInfo },
    ownMeasures: ownMeasures ? deserializeMeasures(ownMeasures) : [],
  };
}

/** Returns `result` as plain data, for a payload or a structured clone. */
export const serializeResult = (result: Result): SerializedResult =>
  'sets' in result ? { kind: 'study', sets: result.sets.map(serializeSet) } : result;

/** The inverse of `serializeResult`. */
export function deserializeResult(stored: SerializedResult): Result {
  if ('sets' in stored) return { kind: 'study', sets: stored.sets.map(deserializeSet) };
  return stored.kind === 'model' ? { ...stored, model: new RuleSet(stored.model) as Model } : stored;
}

/** Returns the lowest format version whose readers understand `result`. Models and contrasts need version 3. */
function chooseReportVersion(result: Result): number {
  if (result.kind !== 'study') return 3;
  return Math.max(1, ...result.sets.map(({ rules }) => chooseFormatVersion(rules.sides.conditions, rules.info)));
}

/** Above these numbers of rules, the test for redundancy would take much longer than the rest of a report. */
const MAX_REDUNDANCY_RULES = { association: 10_000_000, interval: 300_000 };

/** Returns `set` with the redundancy of its rules, if its report will lack the boxes or the rules that determine it. */
async function recordRedundancy(set: StudiedSet, options: ReportOptions & RunOptions): Promise<StudiedSet> {
  const { size, info, sides } = set.rules;
  const isNeeded =
    info.kind === 'interval' ||
    size > (options.reportRules ?? DEFAULT_REPORT_RULES) ||
    sides.conditions.some(({ kind }) => kind === 'not');
  if (!isNeeded || set.isReport || isPartial(set) || size > MAX_REDUNDANCY_RULES[info.kind]) return set;
  const { passes } = await createRedundancyFilter(set.rules, options);
  return { ...set, redundancy: new Uint8Array(size).map((_, rule) => Number(!passes(rule))) };
}

/** Returns the redacted payload of a report as `text`, with notes for its author on what it excludes or discloses. */
export async function encodeReport(
  { state, ...input }: Report,
  options: ReportOptions & RunOptions,
): Promise<{ text: string } & Annotated> {
  // Only the first set is ever filtered.
  if ('sets' in input) input.sets = input.sets.with(0, await recordRedundancy(input.sets[0], options));
  const { result, warnings } = await redactResult(input, options);
  const payload = await packPayload({ ...serializeResult(result), state });
  return { text: formatVersionPrefix(chooseReportVersion(result)) + payload, ...publishNotes(warnings) };
}

/** Parses the payload `text`. Throws InputError if it is corrupt or has another version. */
export async function decodeReport(text: string): Promise<Report> {
  const prefixes = Array.from({ length: FORMAT_VERSION }, (_, index) => formatVersionPrefix(index + 1));
  const prefix = prefixes.find((candidate) => text.startsWith(candidate));
  if (!prefix) {
    throw new InputError('report-version', 'This report comes from another version of Rulescope. Write it again.');
  }
  const { state, ...stored } = (await unpackPayload(text.slice(prefix.length)).catch((cause) => {
    throw new InputError(
      'corrupt-report',
      'This report is corrupt. Write it again, or ask for a new copy.',
      {},
      { cause },
    );
  })) as SerializedResult & { state: string };
  if ('sets' in stored) for (const set of stored.sets) set.isReport = true;
  return { ...deserializeResult(stored), state };
}

/** Splits `html` around its payload. Returns undefined if it is not a workbench page. */
export function splitReportPage(html: string): [before: string, payload: string, after: string] | undefined {
  const start = html.indexOf(PAYLOAD_TAG) + PAYLOAD_TAG.length;
  if (start < PAYLOAD_TAG.length) return undefined;
  const end = html.indexOf('<', start);
  return [html.slice(0, start), html.slice(start, end), html.slice(end)];
}
