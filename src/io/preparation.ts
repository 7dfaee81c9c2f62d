// Joins reading and the preparation steps, whose code loads only if one is requested.
import { UsageError } from '../core/errors.js';
import type { Dataset } from '../data/dataset.js';
import { stepSpecs, toEntries } from '../data/steps/options.js';
import type { RuleSet } from '../rules/rule-set.js';
import type { ShapeRequest } from './inference/shape-options.js';

/** A data set that keeps its input, so that further steps can be applied. Not enumerable, so copies lack it. */
type PreparedDataset = Dataset & { readonly origin?: { data: Dataset; request: ShapeRequest } };

const STEP_OPTIONS = [...Object.keys(stepSpecs), 'rowLabels', 'recordedSteps'] as (keyof ShapeRequest)[];

const requestsSteps = (request: ShapeRequest): boolean =>
  STEP_OPTIONS.some((name) => request[name] !== undefined) || toEntries(request.item).length > 1;

/** Whether `data` was read with every step option that `request` sets. */
export const isPreparedFor = ({ origin }: PreparedDataset, request: ShapeRequest): boolean =>
  origin !== undefined &&
  STEP_OPTIONS.every((name) => request[name] === undefined || origin.request[name] !== undefined);

/** Returns `data` without its source rows and its unprepared form, which can then be freed. */
export const releaseSource = (data: PreparedDataset): Dataset => (data.source || data.origin ? { ...data } : data);

const attachOrigin = (prepared: Dataset, data: Dataset, request: ShapeRequest): PreparedDataset =>
  Object.defineProperty(prepared, 'origin', { value: { data, request } });

/** Returns the id and item columns of `recordedSteps`, if a step reads other columns and `request` names no layout. */
function getRecordedLayout({ recordedSteps = {}, shape, id, item }: ShapeRequest): ShapeRequest {
  const { filter, derive, weight, value, item: items = [] } = recordedSteps;
  const readsColumns = filter?.length || derive?.length || (weight ?? value) !== undefined || items.length > 1;
  if (!readsColumns || items.length === 0 || (shape ?? 'long') !== 'long') return {};
  return { id: id ?? recordedSteps.id, item: item ?? items[0] };
}

/** Calls `read` with the columns that the steps of `request` need, and applies them to the data that it returns. */
export async function readAndPrepare<Result extends Dataset | RuleSet>(
  request: ShapeRequest,
  read: (request: ShapeRequest) => Result | Promise<Result>,
): Promise<Result | Dataset> {
  if (!requestsSteps(request)) return read(request);
  const { applySteps, listSourceColumns, planSteps } = await import('../data/steps/prepare.js');
  const plan = planSteps(request);
  const data = await read({
    ...request,
    ...getRecordedLayout(request),
    ...(plan.derivedTarget && { target: undefined, shape: request.shape ?? 'table' }),
    ignoreItems: request.ignoreItems?.filter((name) => !plan.ignoredItems.includes(name)),
    weight: plan.weight,
    sourceColumns: listSourceColumns(plan),
  });
  return data.kind === 'rules' ? data : attachOrigin(applySteps(data, plan), data, request);
}

/** Applies the steps of `request` to data that is already read, together with those that it was read with. */
export async function prepareDataset(input: PreparedDataset, request: ShapeRequest): Promise<Dataset> {
  if (!requestsSteps(request)) return input;
  if (input.steps && !input.origin) {
    throw new UsageError(
      'already-prepared',
      'Steps cannot be added to a copy of prepared data. Pass the result of read() itself.',
    );
  }
  const { data, request: earlier } = input.origin ?? { data: input, request: input.readOptions as ShapeRequest };
  const merged: ShapeRequest = {
    ...earlier,
    ...Object.fromEntries(Object.entries(request).filter(([, value]) => value !== undefined)),
  };
  for (const name of ['filter', 'derive'] as const) {
    if (earlier?.[name] && request[name]) merged[name] = [...new Set([earlier[name], request[name]].flat())];
  }
  const { applySteps, planSteps } = await import('../data/steps/prepare.js');
  return applySteps(data, planSteps(merged));
}
