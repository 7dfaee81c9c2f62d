import {
  createCountsOption,
  createMeasureListOption,
  formatRewardsSentence,
  formatScore,
  listMeasureProperties,
  measureValues,
  NOTATION,
  paperMeasures,
  resolveMeasures,
} from '../../api/measures.js';
import { defineBooleanOption } from '../../core/options.js';
import type { Counts, Measure } from '../../measures/measure.js';
import type { MeasureRef } from '../../measures/options.js';
import type { Command } from '../command.js';
import { formatDefinitions, joinParagraphs, wrapText } from '../format/layout.js';
import { printJson, printResult } from '../terminal.js';

interface Options {
  counts?: Counts;
  measures?: readonly MeasureRef[];
  json?: boolean;
}

const specs = {
  counts: createCountsOption(
    'score one rule: the rows in all, with the antecedent, with the consequent, and with both',
  ),
  measures: createMeasureListOption('only these measures, or "paper" for the 36 of the study (default: all)'),
  json: defineBooleanOption('print JSON and nothing else'),
};

/** Formats a line for each measure, in one block for the paper's measures and one for the others. */
function formatMeasureList(measures: Measure[], formatText: (measure: Measure) => string): string[][] {
  return ['From the ARQAT paper', 'From other tools'].map((heading, index) => {
    const entries = measures
      .filter((measure) => paperMeasures.includes(measure) === (index === 0))
      .map(
        (measure) =>
          [measure.id, formatText(measure) + (measure.better === 'lower' ? ' (lower is better)' : '')] as const,
      );
    return entries.length > 0 ? [heading, ...formatDefinitions(entries, '  ')] : [];
  });
}

function formatMeasureDetails(measure: Measure): string[] {
  const properties = formatDefinitions(listMeasureProperties(measure), '  ');
  return [`${measure.name} (${measure.id})`, ...wrapText(formatRewardsSentence(measure)), '', ...properties];
}

function printValues(measures: Measure[], counts: Counts, json: boolean | undefined): void {
  const values = measureValues(counts, measures);
  if (json) printJson(values);
  else printResult(joinParagraphs(formatMeasureList(measures, ({ id }) => formatScore({ id }, values[id], 6))));
}

function printCatalogue(measures: Measure[], json: boolean | undefined): void {
  if (json) {
    const records = measures.map(({ id, name, better = 'higher', monotone = false, ...rest }) => ({
      id,
      name,
      better,
      monotone,
      ...rest,
    }));
    printJson({ measures: records });
  } else if (measures.length < paperMeasures.length) {
    printResult(joinParagraphs([...measures.map(formatMeasureDetails), [NOTATION]]));
  } else {
    const list = formatMeasureList(measures, ({ rewards = '' }) => rewards);
    const hint = '"rulescope measures ID" gives the formula, the range and the other names of one.';
    printResult(joinParagraphs([['Each measure rewards rules that ...'], ...list, [hint]]));
  }
}

export const command: Command<Options> = {
  arguments: { '[ids...]': 'ids, names or aliases of the measures to show' },
  options: { Options: specs },
  examples: ['rulescope measures', 'rulescope measures lift', 'rulescope measures --counts 8124,3528,4208,3408'],
  async run(ids, options) {
    const refs = [...ids.flatMap((id) => specs.measures.parse(id) ?? id), ...(options.measures ?? [])];
    const measures = resolveMeasures(refs.length > 0 ? refs : 'all');
    if (options.counts) printValues(measures, options.counts, options.json);
    else printCatalogue(measures, options.json);
    return 'complete';
  },
};
