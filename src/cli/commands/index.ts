import type { Command } from '../command.js';

/** Every subcommand, in the order of `--help`. Each loads only when it runs. */
export const commands: Record<string, { summary: string; load(): Promise<{ command: Command }> }> = {
  demo: { summary: 'run the whole study on built-in examples', load: () => import('./demo.js') },
  analyze: { summary: 'find the few rules to read, and the measure to rank by', load: () => import('./analyze.js') },
  mine: { summary: 'find association rules or itemsets', load: () => import('./mine.js') },
  intervals: {
    summary: 'find the subgroups of a target, or exact interval rules',
    load: () => import('./intervals.js'),
  },
  compare: { summary: 'find the measures that agree on several rule sets', load: () => import('./compare.js') },
  contrast: { summary: 'find what differs between groups, periods or files', load: () => import('./contrast.js') },
  workbench: { summary: 'open the page that mines and studies in a browser', load: () => import('./workbench.js') },
  fit: { summary: 'fit a readable model of a class, a number or the next item', load: () => import('./fit.js') },
  select: { summary: 'filter and prune the rules of a file', load: () => import('./select.js') },
  evaluate: { summary: 'count saved rules on other data, or score a model on it', load: () => import('./evaluate.js') },
  predict: {
    summary: 'apply a model or rules: a class, a number or the next items',
    load: () => import('./predict.js'),
  },
  measures: { summary: 'list the measures, explain one, or score four counts', load: () => import('./measures.js') },
  generate: { summary: 'make seeded synthetic baskets', load: () => import('./generate.js') },
  spark: { summary: 'mine and study on an Apache Spark cluster', load: () => import('./spark.js') },
};
