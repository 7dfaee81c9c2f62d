import type { Contrast } from '../contrast/result.js';
import { createArgumentError, validateOptions } from '../core/options.js';
import { getRowFormat, type WriteRunOptions } from '../io/rules/write-options.js';
import type { WorkbookContext } from '../io/workbook/blocks.js';
import type { Predictions } from '../models/predictions.js';
import { assertPath } from './file-error.js';
import { rejectOverwrite } from './input-guard.js';
import { writeFileAtomic } from './write-file-atomic.js';

/** Writes the differences of `contrast` atomically, in the format that the extension of `path` denotes. */
export async function writeContrast(
  contrast: Contrast,
  path: string,
  options: WriteRunOptions = {},
  context?: WorkbookContext,
): Promise<void> {
  if (!Array.isArray(contrast?.differences))
    throw createArgumentError('contrast', 'the result of contrast()', contrast);
  assertPath('path', path);
  const { signal } = validateOptions(options, {});
  const format = getRowFormat(path, 'differences');
  rejectOverwrite(path);
  const { encodeContrast } = await import('../io/contrast-export.js');
  await writeFileAtomic(path, encodeContrast(contrast, format, context), signal);
}

/** Writes `predictions` atomically, in the format that the extension of `path` denotes. */
export async function writePredictions(
  predictions: Predictions,
  path: string,
  options: WriteRunOptions = {},
  context?: WorkbookContext,
): Promise<void> {
  if (!Array.isArray(predictions?.keptColumns))
    throw createArgumentError('predictions', 'the result of predict()', predictions);
  assertPath('path', path);
  const { signal } = validateOptions(options, {});
  const format = getRowFormat(path, 'predictions');
  rejectOverwrite(path);
  const { encodePredictions } = await import('../io/tabular/write-predictions.js');
  await writeFileAtomic(path, encodePredictions(predictions, format, context), signal);
}
