import type { BigIntStats } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { RulescopeError, UsageError } from '../core/errors.js';

const fs = process.getBuiltinModule('node:fs');

/** The options that name an output file or, for `charts`, an output directory. */
const OUTPUT_OPTIONS = ['output', 'matrix', 'graphml', 'charts'] as const;

/** `-` is standard input. Returns undefined on any error, which the later read or write reports. */
function getStats(path: string): BigIntStats | undefined {
  try {
    return path === '-' ? fs.fstatSync(0, { bigint: true }) : fs.statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

function isSameFile(a: string, b: string): boolean {
  const [first, second] = [a, b].map(getStats);
  return Boolean((first?.isFile() || first?.isDirectory()) && first.dev === second?.dev && first.ino === second.ino);
}

/** Throws if an output path in `options` would overwrite an input or another output, or has no parent directory. */
export function checkPaths(inputPaths: readonly string[], options: Record<string, string | undefined>): void {
  if (inputPaths.indexOf('-') !== inputPaths.lastIndexOf('-')) {
    throw new UsageError('repeated-standard-input', 'Standard input can be read only once. Give "-" once.');
  }
  const optionByPath = new Map<string, string>();
  for (const option of OUTPUT_OPTIONS) {
    const path = options[option];
    if (path === undefined || path === '-') continue;
    const params = { option: { option }, path: { literal: path }, directory: { literal: dirname(path) } };
    if (path === '') throw new UsageError('empty-path', '{option} needs a name; got an empty string.', params);
    const directory = resolve(path, '..');
    for (const inputPath of [...inputPaths, options.jobOutput ?? [], options.taxonomy ?? []].flat()) {
      if (isSameFile(inputPath, path)) {
        throw new UsageError(
          'output-is-input',
          '{option} {path} would overwrite the input. Name another file.',
          params,
        );
      }
      if (isSameFile(inputPath, directory)) {
        throw new UsageError(
          'output-in-input',
          '{option} {path} is in the input directory. Write it elsewhere.',
          params,
        );
      }
    }
    const otherOption = optionByPath.getOrInsert(resolve(path), option);
    if (otherOption !== option) {
      const template = '{other} and {option} must name different files; both are {path}.';
      throw new UsageError('duplicate-output', template, { ...params, other: { option: otherOption } });
    }
    if (option === 'charts') continue;
    if (getStats(path)?.isDirectory()) {
      throw new RulescopeError('output-is-directory', 'Cannot write {path}: it is a directory. Name a file.', params);
    }
    if (!getStats(directory)?.isDirectory()) {
      const template = 'Cannot write {path}: there is no directory {directory}. Create it first.';
      throw new RulescopeError('missing-output-directory', template, params);
    }
  }
}

export const isReportPath = (path: string | undefined): path is string => /\.html?$/i.test(path ?? '');

/** Throws UsageError unless `path` has the extension of a report. */
export function checkReportPath(path: string): void {
  if (isReportPath(path)) return;
  const template = 'Cannot write "{path}". End the name with .html.';
  throw new UsageError('unsupported-extension', template, { path: { literal: path } });
}
