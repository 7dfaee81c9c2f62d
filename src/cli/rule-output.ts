import { pipeline } from 'node:stream/promises';
import { checkRuleOutput, importRuleEncoders, writeSpecs } from '../api/output.js';
import type { Note } from '../core/diagnostics.js';
import { UsageError } from '../core/errors.js';
import {
  checkApplicability,
  checkConstraints,
  defineChoiceOption,
  defineIntegerOrAllOption,
  type OptionSpecs,
} from '../core/options.js';
import type { RunOptions } from '../core/run.js';
import { quoteShellArgument } from '../core/shell.js';
import { pluralize } from '../core/text.js';
import type { WriteOptions } from '../io/rules/write-options.js';
import type { WorkbookContext } from '../io/workbook/blocks.js';
import type { Chunks } from '../node/write-file-atomic.js';
import type { Itemsets } from '../rules/itemsets.js';
import type { RuleSet, RuleSetInfo } from '../rules/rule-set.js';
import type { SelectionOptions } from '../selection/options.js';
import { type CommandStatus, defineOutputOptions, forwardOptions, type OutputOptions } from './command.js';
import { clearProgress, formatWithFlags, printJson, printMessage, printNotes, printResult } from './terminal.js';

/** Where the records of a result go: a file, a JSON summary, standard output, or a listing in the terminal. */
export interface DestinationOptions<Format> extends OutputOptions {
  format?: Format;
  show?: number | 'all';
}

export interface RuleOutputOptions
  extends DestinationOptions<'csv' | 'jsonl' | 'arrows' | 'pmml' | 'sql'>,
    WriteOptions,
    SelectionOptions,
    RunOptions {}

/** Defines the destination options for `records`, such as "rules", and the constraints among them. */
export function defineDestinationOptions<const Format extends string>(
  records: string,
  extensions: string,
  formats: readonly Format[],
  defaultListingSize: number,
): OptionSpecs<DestinationOptions<Format>> {
  const { output, json } = defineOutputOptions(`write all the ${records} to a ${extensions} file`);
  return {
    output: {
      ...output,
      conflictsWith: ['format'],
      check(options) {
        if (options.output !== '-') return;
        throw new UsageError(
          'output-is-dash',
          'To write to standard output, give {@format=csv} instead of {@output=-}.',
        );
      },
    },
    json: { ...json, conflictsWith: ['format'] },
    format: defineChoiceOption(`write all the ${records} to standard output in this format`, formats),
    show: {
      ...defineIntegerOrAllOption(`the number of ${records} to list in the terminal (default: ${defaultListingSize})`),
      conflictsWith: ['format', 'json', 'output'],
    },
  };
}

/** The output options of every command that yields rules. */
export const ruleOutputSpecs = {
  ...defineDestinationOptions(
    'rules',
    '.csv, .jsonl, .parquet, .arrow, .xlsx, .pmml or .sql',
    ['csv', 'jsonl', 'arrows', 'pmml', 'sql'],
    20,
  ),
  ...writeSpecs,
};

/** Throws UsageError on an unknown extension, or on a write option that does not apply to the destination. */
export function checkRuleDestination(options: RuleOutputOptions): void {
  const { output, format, json } = options;
  if (output !== undefined || format) {
    checkRuleOutput(output ?? `rules.${format}`, options);
    return;
  }
  checkApplicability(options, writeSpecs, 'nonSqlOutput');
  if (json) checkConstraints(options, { measures: { ...writeSpecs.measures, requires: 'output' } });
}

/** Returns what a workbook records of this run: the command line, and `notes` with options spelled as flags. */
export const createWorkbookContext = (notes: readonly Note[]): WorkbookContext => ({
  command: ['rulescope', ...process.argv.slice(2).map(quoteShellArgument)].join(' '),
  notes: notes.map(formatWithFlags),
});

/** Returns the notes on how the input of a result was read, then those of the result. */
export const listAllNotes = ({ load, diagnostics }: RuleSetInfo): Note[] => [
  ...(load?.diagnostics ?? []),
  ...diagnostics,
];

export async function writeToStandardOutput(chunks: Chunks): Promise<void> {
  clearProgress();
  await pipeline(chunks, process.stdout, { end: false });
}

/** The size of a model of items includes its intercepts, so a model gets no count. */
export const describeWrittenRules = ({ info, size }: RuleSet): string =>
  info.model ? 'the model' : pluralize(size, 'rule');

/** Returns the keys that end the `--json` summary of a search. */
function toInfoJson({ complete, thresholds, load, diagnostics }: RuleSetInfo): object {
  return { complete, thresholds, load, diagnostics };
}

/**
 * Prints `notes`, then sends `rules` to the destination in `options`. `extraJson` is added to the JSON summary.
 * `report` is printed in place of the listing, even if the rules go to a file.
 */
export async function emitRules(
  rules: RuleSet,
  options: RuleOutputOptions,
  {
    extraJson,
    report,
    notes = rules.info.diagnostics,
  }: { extraJson?: object; report?: string; notes?: readonly Note[] } = {},
): Promise<CommandStatus> {
  const { output, format, json } = options;
  // With --format, standard output holds the rules, so the explanation is printed as a note.
  const explanation = notes.find((note) => !format && typeof note !== 'string' && note.code === 'rule-explanation');
  printNotes(notes.filter((note) => note !== explanation));
  if (output !== undefined) {
    const isOrdered = Boolean(options.top ?? options.by ?? options.cover);
    const context = { ...createWorkbookContext(listAllNotes(rules.info)), isOrdered };
    await (await import('../node/write-rules.js')).writeRules(
      rules,
      output,
      forwardOptions(options, writeSpecs),
      context,
    );
    printMessage(`Wrote ${describeWrittenRules(rules)} to ${output}.`);
  }
  const why = explanation && formatWithFlags(explanation);
  if (json) {
    printJson({ transactions: rules.n, rules: rules.size, ...extraJson, ...toInfoJson(rules.info), why });
  } else if (why !== undefined) {
    printResult(why);
  } else if (format) {
    // A progress bar would be interleaved with rules that go to the same terminal.
    const { onProgress: _, ...encodeOptions } = forwardOptions(options, writeSpecs);
    await writeToStandardOutput((await importRuleEncoders()).encodeRules(rules, format, encodeOptions));
  } else if (report !== undefined) {
    printResult(report);
  } else if (output === undefined) {
    printResult((await import('./format/listing.js')).formatRules(rules, options));
  }
  return rules.info.complete ? 'complete' : 'partial';
}

/** Prints the notes of `itemsets`, then sends them to the destination in `options`. */
export async function emitItemsets(itemsets: Itemsets, options: RuleOutputOptions): Promise<CommandStatus> {
  const { output, format, json, signal } = options;
  printNotes(itemsets.info.diagnostics);
  if (output !== undefined) {
    const context = createWorkbookContext(listAllNotes(itemsets.info));
    await (await import('../node/write-rules.js')).writeItemsets(
      itemsets,
      output,
      forwardOptions(options, {}),
      context,
    );
    printMessage(`Wrote ${pluralize(itemsets.size, 'itemset')} to ${output}.`);
  }
  if (json) {
    printJson({ transactions: itemsets.n, itemsets: itemsets.size, ...toInfoJson(itemsets.info) });
  } else if (format === 'csv' || format === 'jsonl' || format === 'arrows') {
    await writeToStandardOutput((await importRuleEncoders()).encodeItemsets(itemsets, format, { signal }));
  } else if (output === undefined) {
    printResult((await import('./format/listing.js')).formatItemsets(itemsets, options.show));
  }
  return 'complete';
}
