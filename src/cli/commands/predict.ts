import { getRowFormat, inputSpecs } from '../../api/output.js';
import { encodePredictions, type PredictOptions, predict, predictionSpecs, predictSpecs } from '../../api/predict.js';
import { UsageError } from '../../core/errors.js';
import { checkSupport, defineListOption } from '../../core/options.js';
import { pluralize } from '../../core/text.js';
import type { ShapeRequest } from '../../io/inference/shape-options.js';
import type { DataInput } from '../../io/inference/to-dataset.js';
import type { Predictions } from '../../models/predictions.js';
import { type Command, forwardOptions } from '../command.js';
import { formatMetrics } from '../format/metrics.js';
import { formatAccuracy, formatPredictions } from '../format/predictions.js';
import { createFileLoader, RULES_HELP } from '../input.js';
import {
  createWorkbookContext,
  type DestinationOptions,
  defineDestinationOptions,
  writeToStandardOutput,
} from '../rule-output.js';
import { printJson, printMessage, printNotes, printResult } from '../terminal.js';

const DEFAULT_LISTING_SIZE = 10;

interface Options extends PredictOptions, DestinationOptions<'csv' | 'jsonl' | 'arrows'> {
  basket?: readonly string[];
}

/** Converts the `items` of `--basket` to one basket or, if `shape` is a table, to one record. */
function parseInlineBasket(items: readonly string[], { shape }: ShapeRequest): DataInput {
  if (shape !== 'table') return [items];
  const cells = items.map((item) => {
    const [, column, value] = /^(.+?)=(.*)$/s.exec(item) ?? [];
    if (column !== undefined) return [column, value];
    const template = 'The rules test columns, so {@basket} needs cells such as "age=30"; got {item}.';
    throw new UsageError('invalid-option', template, { item });
  });
  return [Object.fromEntries(cells)];
}

async function emitPredictions(
  predictions: Predictions,
  { output, format, json, show, signal }: Options,
): Promise<void> {
  const { size, undecided, diagnostics } = predictions;
  const classes = predictions.kind === 'classes' ? predictions : undefined;
  const scores = predictions.kind === 'scores' ? predictions : undefined;
  printNotes(diagnostics);
  if (output !== undefined) {
    await (await import('../../node/write-results.js')).writePredictions(
      predictions,
      output,
      { signal },
      createWorkbookContext(diagnostics),
    );
    printMessage(
      `Wrote predictions for ${pluralize(size, predictions.kind === 'items' ? 'basket' : 'row')} to ${output}.`,
    );
  }
  if (json) {
    const summary = {
      transactions: size,
      undecided,
      target: (classes ?? scores)?.target,
      otherwise: classes?.otherwise,
    };
    printJson({ ...summary, ...classes?.accuracy, metrics: scores?.metrics, diagnostics });
  } else if (output === undefined && !format) {
    printResult(formatPredictions(predictions, show === 'all' ? Infinity : (show ?? DEFAULT_LISTING_SIZE)));
  } else {
    if (format) await writeToStandardOutput(encodePredictions(predictions, format));
    const figures = scores?.metrics
      ? formatMetrics(scores.metrics)
      : classes?.accuracy && formatAccuracy(classes.accuracy);
    if (figures) (format ? printMessage : printResult)(figures.join('\n'));
  }
}

export const command: Command<Options> = {
  arguments: { '<rules>': RULES_HELP, '[data]': 'the baskets or the rows to predict for; - reads standard input' },
  options: {
    Prediction: {
      basket: defineListOption('one basket, or one row as "column=value,...", instead of a data file', 'ITEMS'),
      ...predictionSpecs,
    },
    Input: inputSpecs,
    Output: defineDestinationOptions(
      'predictions',
      '.csv, .jsonl, .arrow or .xlsx',
      ['csv', 'jsonl', 'arrows'],
      DEFAULT_LISTING_SIZE,
    ),
  },
  examples: [
    'rulescope predict model.jsonl new-customers.csv -o scores.csv',
    'rulescope predict rules.csv --basket "butter,yogurt"',
    'rulescope predict rules.csv baskets.csv --top 5 -o suggestions.csv',
    'rulescope predict class-rules.csv patients.csv --keep id -o classes.csv',
  ],
  async run([rulesPath, dataPath], options) {
    const { basket, output } = options;
    if ((basket === undefined) === (dataPath === undefined)) {
      throw new UsageError('missing-data', 'Give either a data file or {@basket}, such as {@basket} "butter,yogurt".');
    }
    if (basket) checkSupport(options, inputSpecs, { rows: inputSpecs.rows }, 'inlineBasket');
    if (output !== undefined) getRowFormat(output, 'predictions');
    const predictions = await predict(
      createFileLoader(rulesPath, options, 'rules'),
      basket ? async (reading) => parseInlineBasket(basket, reading) : createFileLoader(dataPath, options, 'data'),
      forwardOptions(options, predictSpecs),
    );
    await emitPredictions(predictions, options);
    return 'complete';
  },
};
