import {
  type Annotated,
  createDiagnostic,
  type Diagnostic,
  formatNote,
  type Note,
  publishNotes,
  redactDiagnostic,
} from '../../core/diagnostics.js';
import { type Condition, conditionText, getConditionColumn } from '../../data/condition.js';
import type { RuleSetInfo } from '../../rules/rule-set.js';
import type { StudiedSet } from './studied-set.js';

/** A delimiter, which reveals nothing about a row. */
const PUNCTUATION = /^[^\p{L}\p{N}]{1,3}$/u;

type TextPredicate = (text: string) => boolean;

/** Returns a predicate for the strings that a report may contain: column names, `names`, and the labels of `conditions`. */
export function createPublicTextPredicate(
  { data, ignoredColumns }: Pick<StudiedSet, 'data' | 'ignoredColumns'>,
  conditions: readonly Condition[],
  names: readonly string[] = [],
): TextPredicate {
  const columnNames = data?.kind === 'table' ? data.columns.map(({ name }) => name) : [];
  const labels = conditions.flatMap((condition) => [
    conditionText(condition),
    getConditionColumn(condition) ?? '',
    condition.kind === 'equals' ? condition.value : '',
    ...(condition.kind === 'set' ? condition.values : []),
  ]);
  const publicTexts = new Set([...columnNames, ...ignoredColumns, ...names, ...labels]);
  return (text) => publicTexts.has(text) || PUNCTUATION.test(text);
}

/** Returns a note that counts the stored notes among `notes`, if there are any. */
function createWithheldNotes(notes: readonly Note[]): Diagnostic[] {
  const count = notes.filter((note) => typeof note === 'string').length;
  const template = 'The report withholds {count|note} stored in the input file, since stored text cannot be redacted.';
  return count > 0 ? [createDiagnostic('stored-notes-withheld', template, { count })] : [];
}

/** Returns a copy of `result` whose notes have every non-public string parameter redacted. */
export function redactNotes<Result extends Annotated>(result: Result, isPublic: TextPredicate): Result {
  const diagnostics = result.diagnostics
    .filter((note) => typeof note !== 'string')
    // The answer to `why` gives the counts of a rule that the report may exclude.
    .filter(({ code }) => code !== 'rule-explanation')
    .map((diagnostic) => redactDiagnostic(diagnostic, isPublic));
  return { ...result, ...publishNotes([...diagnostics, ...createWithheldNotes(result.diagnostics)]) };
}

/** Returns `info` with redacted notes, and without the members that can contain cell values. */
export function redactInfo(info: RuleSetInfo, isPublic: TextPredicate): RuleSetInfo {
  // A filter can name a customer, a taxonomy lists items that no rule has, and the reading record has cell values.
  return {
    ...redactNotes(info, isPublic),
    steps: undefined,
    reading: undefined,
    model: undefined,
    metrics: undefined,
    load: info.load && redactNotes(info.load, isPublic),
  };
}

/** What a report excludes. Its readers see `description`; its author also sees `advice`. */
export interface Omission {
  description: Diagnostic;
  advice?: Diagnostic;
}

/** Returns the `earlier` and the `added` omissions for a report's readers, and the warnings for its author. */
export function describeOmissions(earlier: readonly string[], added: readonly Omission[], inputNotes: readonly Note[]) {
  return {
    omissions: [...earlier, ...added.map(({ description }) => formatNote(description))],
    warnings: [
      ...earlier,
      ...added.map(({ description, advice }) =>
        advice ? createDiagnostic(description.code, '{description} {advice}', { description, advice }) : description,
      ),
      ...createWithheldNotes(inputNotes),
    ],
  };
}
