import { basename } from 'node:path';
import { formatLoadSummary, inputSpecs } from '../api/output.js';
import type { Dataset } from '../data/dataset.js';
import type { ShapeRequest } from '../io/inference/shape-options.js';
import type { ReadOptions } from '../io/options.js';
import { read } from '../node/read.js';
import type { RuleSet } from '../rules/rule-set.js';
import { forwardOptions } from './command.js';
import { printMessage, printNotes } from './terminal.js';

export const RULES_HELP = 'a model or rules from Rulescope, or rules from another tool';

const { delimiter, encoding, sheet, rows } = inputSpecs;

/** The options of a file itself, to which `api/` adds those of its shape. With two inputs, each takes its own. */
const FILE_SPECS = { any: { delimiter, encoding, sheet, rows }, rules: { rows }, data: { delimiter, encoding, sheet } };

/** Returns a lazy input for `api/` that reads `path` and prints its load report on standard error. */
export function createFileLoader(path: string, options: ReadOptions, content: keyof typeof FILE_SPECS = 'any') {
  return async (reading: ShapeRequest): Promise<Dataset | RuleSet> => {
    const input = await read(path, { ...forwardOptions(options, FILE_SPECS[content]), ...reading });
    const load = input.kind === 'rules' ? input.info.load : input.load;
    if (load) {
      printMessage(formatLoadSummary(load));
      printNotes(load.diagnostics, '  ');
    }
    return input;
  };
}

/** Returns distinct names for `paths`: their base names, or else the paths, or else numbered paths. */
function createDistinctNames(paths: readonly string[]): readonly string[] {
  const choices = [paths.map((path) => basename(path)), paths];
  return (
    choices.find((names) => new Set(names).size === paths.length) ??
    paths.map((path, index) => `${path} (${index + 1})`)
  );
}

/** Returns a named lazy input for each of `paths`. If there are several, each prints its name before its load report. */
export function createNamedLoaders(paths: readonly string[], options: ReadOptions, names = createDistinctNames(paths)) {
  return names.map((name, index) => ({
    name,
    input(reading: ShapeRequest) {
      if (paths.length > 1) printMessage(`${name}:`);
      return createFileLoader(paths[index], options)(reading);
    },
  }));
}
