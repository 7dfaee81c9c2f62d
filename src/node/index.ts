// The public API on Node: everything in `index.ts`, with files and worker threads.

import type { RunOptions } from '../core/run.js';
import * as portable from '../index.js';
import { loadTaxonomyFile } from './read.js';
import { ThreadPool } from './thread-pool.js';
import * as charts from './write-charts.js';
import * as report from './write-report.js';

export type { StudiedRules } from '../charts/figures.js';
export * from '../index.js';
export type { NamedContrast, NamedModel } from '../io/report/result.js';
export type { NamedRules } from '../io/report/studied-set.js';
export type { WriteRunOptions } from '../io/rules/write-options.js';
export type { Comparison } from '../study/clustering/comparison.js';
export { read } from './read.js';
export type { ChartSource } from './write-charts.js';
export type { WriteReportOptions } from './write-report.js';
export { writeContrast, writePredictions } from './write-results.js';
export { writeItemsets, writeRules } from './write-rules.js';

const executor = new ThreadPool();

/**
 * Returns `run` with `executor` added to its argument at `optionsIndex`, and a `taxonomy` path there replaced by its
 * content. `run` still rejects an invalid argument.
 */
function bindToNode<Run extends (...args: never[]) => unknown>(run: Run, optionsIndex: number): Run {
  return (async (...args: unknown[]) => {
    const { [optionsIndex]: options = {} } = args;
    if (typeof options === 'object' && options !== null && !Array.isArray(options)) {
      args[optionsIndex] = { executor, ...(await loadTaxonomyFile(options)) } satisfies RunOptions;
    }
    return run(...(args as never[]));
  }) as unknown as Run;
}

export const mine: typeof portable.mine = bindToNode(portable.mine, 1);
export const mineItemsets: typeof portable.mineItemsets = bindToNode(portable.mineItemsets, 1);
export const intervals: typeof portable.intervals = bindToNode(portable.intervals, 1);
export const analyze: typeof portable.analyze = bindToNode(portable.analyze, 1);
export const fit: typeof portable.fit = bindToNode(portable.fit, 1);
export const compare: typeof portable.compare = bindToNode(portable.compare, 1);
export const contrast: typeof portable.contrast = bindToNode(portable.contrast, 1);
export const evaluate: typeof portable.evaluate = bindToNode(portable.evaluate, 2);
export const predict: typeof portable.predict = bindToNode(portable.predict, 2);
export const writeCharts: typeof charts.writeCharts = bindToNode(charts.writeCharts, 2);
export const writeReport: typeof report.writeReport = bindToNode(report.writeReport, 2);
