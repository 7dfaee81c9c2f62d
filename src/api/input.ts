import { UsageError } from '../core/errors.js';
import { checkApplicability } from '../core/options.js';
import type { Dataset } from '../data/dataset.js';
import { stepSpecs } from '../data/steps/options.js';
import { getItemColumn, type ShapeRequest } from '../io/inference/shape-options.js';
import { type DataInput, hasNamedColumns, isArrowTable, isRawData, toDataset } from '../io/inference/to-dataset.js';
import { isPreparedFor, prepareDataset, readAndPrepare, releaseSource } from '../io/preparation.js';
import { RuleSet } from '../rules/rule-set.js';

/**
 * An input, or a function that reads it with the given settings. The function is called only after the options have
 * been validated, so that an invalid option is reported before a large file is read.
 */
export type Lazy<Input> = Input | ((reading: ShapeRequest) => Promise<Input>);

/** Returns the options of `reading` that only a reader can apply, and that `data` must therefore have been read with. */
function pickReaderOptions(reading: ShapeRequest, data: Dataset): ShapeRequest {
  const entries = Object.entries(reading).filter(([name]) => !Object.hasOwn(stepSpecs, name) && name !== 'dateFormat');
  const isSameItem = getItemColumn(reading) === (data?.source?.lines?.itemColumn ?? data?.steps?.item?.[0]);
  return { ...Object.fromEntries(entries), ...(isSameItem && { item: undefined }) };
}

async function prepareInput(input: DataInput, reading: ShapeRequest, isLazy: boolean): Promise<Dataset> {
  if (isRawData(input)) {
    return readAndPrepare(reading, (request) =>
      toDataset(input, hasNamedColumns(input) ? request : { ...request, id: reading.id, item: reading.item }),
    );
  }
  const data = await toDataset(input, isLazy ? {} : pickReaderOptions(reading, input as Dataset));
  return isLazy && isPreparedFor(data, reading) ? data : prepareDataset(data, reading);
}

/** Reads `input` if it is lazy, converts raw data to a data set, and applies the steps. */
export async function loadInput(input: Lazy<DataInput | RuleSet>, reading: ShapeRequest): Promise<Dataset | RuleSet> {
  if (isArrowTable(input))
    return loadInput(async (request) => (await import('../io/read.js')).readArrowTable(input, request), reading);
  const isLazy = typeof input === 'function';
  const loaded = isLazy ? await input(reading) : input;
  if (loaded instanceof RuleSet) {
    checkApplicability(reading, stepSpecs, 'ruleFile');
    return loaded;
  }
  return releaseSource(await prepareInput(loaded, reading, isLazy));
}

/** Like `loadInput`, but throws UsageError if the input holds rules. */
export async function loadDataset(input: Lazy<DataInput>, reading: ShapeRequest): Promise<Dataset> {
  const data = await loadInput(input, reading);
  if (data.kind !== 'rules') return data;
  throw new UsageError('expected-data', 'The input holds rules, not data. Pass a data set, or use analyze or select.');
}
