// The study of the active set at the current thresholds. Only a change of method needs the worker.
import { batch, computed, effect, signal } from '@preact/signals';
import { clusterAtTau, clusterAtTheta } from '../api/views/clusters.js';
import { allMeasures, DEFAULT_TAU } from '../api/views/formatting.js';
import type { Measure } from '../measures/measure.js';
import type { Correlation } from '../study/correlation/correlation.js';
import { engine } from './engine/client.js';
import type { QueryState } from './engine/use-query.js';
import { formatError } from './option-text.js';
import { sets } from './store.js';
import { createListParam, createNumberParam, createParam, NEW_RESULT, type UrlParam } from './url-state.js';

export const activeSet = computed(() => sets.value[0]);
export const study = computed(() => activeSet.value.study);

/** Returns a parameter whose value is `getDefault()` unless `param` overrides it. */
function createOverrideParam<Value>(param: UrlParam<Value | undefined>, getDefault: () => Value): UrlParam<Value> {
  return {
    get value() {
      return param.value ?? getDefault();
    },
    set value(value) {
      param.value = value === getDefault() ? undefined : value;
    },
  };
}

export const METHODS = ['pearson', 'spearman', 'kendall'] as const;

export const method = createOverrideParam(
  createParam('method', (text) => METHODS.find((name) => name === text)),
  () => study.value.correlation.method,
);
export const tau = createOverrideParam(createNumberParam('tau', 0, 1), () => study.value.correlated.threshold);

/** The explicit θ. If it is undefined, each set derives θ from its size. */
export const customTheta = createOverrideParam<number | undefined>(
  createNumberParam('theta', 0, 1),
  () => activeSet.value.settings.theta,
);

/** The study options that a command needs in order to reproduce the current views. */
export const changedStudyOptions = computed(() => ({
  tau: tau.value === DEFAULT_TAU ? undefined : String(tau.value),
  theta: customTheta.value?.toString(),
  method: method.value === 'pearson' ? undefined : method.value,
}));

export function resetThresholds(): void {
  tau.value = study.value.correlated.threshold;
  customTheta.value = activeSet.value.settings.theta;
}

/** The worker's query for the correlation by a method other than the study's. */
export const correlationQuery = signal<QueryState<Correlation>>({ isBusy: false });
const requestedMethod = computed(() =>
  activeSet.value && method.value !== study.value.correlation.method ? method.value : undefined,
);

effect(() => {
  const pendingMethod = sets.value.length > 0 && requestedMethod.value;
  correlationQuery.value = { isBusy: Boolean(pendingMethod) };
  if (!pendingMethod) return;
  const controller = new AbortController();
  const { signal } = controller;
  const setQueryState = (state: QueryState<Correlation>) => {
    if (!signal.aborted) correlationQuery.value = state;
  };
  engine
    .runQuery(
      'getCorrelation',
      { method: pendingMethod },
      { signal, onProgress: (progress) => setQueryState({ isBusy: true, progress }) },
    )
    .then(
      (result) => setQueryState({ isBusy: false, result }),
      (error) => setQueryState({ isBusy: false, error: formatError(error) }),
    );
  return () => controller.abort();
});

export const correlation = computed(() => correlationQuery.value.result ?? study.value.correlation);
export const clustering = computed(() => clusterAtTau(activeSet.value, correlation.value, tau.value));
export const correlated = computed(() => clustering.value.correlated);
export const shortlist = computed(() => clustering.value.shortlist);
export const rankingMeasures = computed(() => clustering.value.rankingMeasures);
export const uncorrelated = computed(() => clusterAtTheta(activeSet.value, correlation.value, customTheta.value));
export const theta = computed(() => uncorrelated.value.threshold);

type MeasureMetadata = Omit<Measure, 'compute'>;

const measuresById = computed(
  () =>
    new Map(
      [...study.value.measures, ...allMeasures].map((measure): [string, MeasureMetadata] => [measure.id, measure]),
    ),
);

export const isMeasure = (id: string): boolean => measuresById.value.has(id);

/** Returns a measure's metadata. An unknown `id` is its own name. */
export const getMeasure = (id: string): MeasureMetadata => measuresById.value.get(id) ?? { id, name: id };

/** The studied measures, as choices of a select control. */
export const measureChoices = computed(() => study.value.measures.map(({ id, name }) => [id, name] as const));

/** Returns the studied measures among `ids`. If fewer than `minCount`, returns `fallback`, padded to `minCount`. */
export function resolveStudiedMeasures(ids: readonly string[], fallback: readonly string[], minCount = 1): string[] {
  const studiedIds = study.value.correlation.measures;
  const [requested, defaults] = [ids, fallback].map((list) =>
    [...new Set(list)].filter((id) => studiedIds.includes(id)),
  );
  if (requested.length >= minCount) return requested;
  return [...new Set([...defaults, ...studiedIds])].slice(0, Math.max(minCount, defaults.length));
}

/** The content of the drawer: `rule,7`, `measure,lift` or `pair,lift,support`, then `set:1` for a compared set. */
const detailParam = createListParam('detail', [NEW_RESULT]);

const SET_PREFIX = 'set:';

/** The index in `sets` of the set that the drawer describes. */
export const detailSetIndex: UrlParam<number> = {
  get value() {
    return Math.max(
      0,
      sets.value.findIndex((_, index) => detailParam.value.at(-1) === SET_PREFIX + index),
    );
  },
  set value(index) {
    const subject = detailParam.value.filter((field) => !field.startsWith(SET_PREFIX));
    detailParam.value = index > 0 ? [...subject, SET_PREFIX + index] : subject;
  },
};

export function closeDetail(): void {
  detailParam.value = [];
}

function createDetailParam<Value>(
  kind: string,
  parse: (fields: string[]) => Value | undefined,
): UrlParam<Value | undefined> {
  const parsed = computed(() => (detailParam.value[0] === kind ? parse(detailParam.value.slice(1)) : undefined));
  return {
    get value() {
      return parsed.value;
    },
    set value(value) {
      detailParam.value = value === undefined ? [] : [kind, String(value)];
    },
  };
}

/** The index of the rule whose detail is open. */
export const selectedRule = createDetailParam('rule', ([text]) =>
  /^\d+$/.test(text) && Number(text) < activeSet.value.ruleCount ? Number(text) : undefined,
);

/** The id of the measure whose description is open. */
export const selectedMeasure = createDetailParam('measure', ([id]) => (isMeasure(id) ? id : undefined));

/** The two measures whose scatterplot is open. */
export const selectedPair = createDetailParam('pair', ([x, y]): [string, string] | undefined =>
  [x, y].every((id) => study.value.correlation.measures.includes(id)) ? [x, y] : undefined,
);

/** Opens the drawer on the rule, pair or measure that the `data-` attributes of a chart mark identify. */
export function openDetail({ rule, x, y, measure, set }: DOMStringMap): void {
  batch(() => {
    if (rule !== undefined) selectedRule.value = Number(rule);
    else if (x && y) selectedPair.value = [x, y];
    else if (measure) selectedMeasure.value = measure;
    if (set !== undefined) detailSetIndex.value = Number(set);
  });
}
