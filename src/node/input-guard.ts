// Keeps the library from writing over its input.
import type { BigIntStats } from 'node:fs';
import { UsageError } from '../core/errors.js';
import type { Condition } from '../data/condition.js';
import type { Dataset } from '../data/dataset.js';
import type { RuleSet } from '../rules/rule-set.js';

const fs = process.getBuiltinModule('node:fs');

/** No output of the library is data, so a data file is protected from every write, whatever was derived from it. */
const dataFiles = new Set<string>();
/** A rule file may be replaced, but not by rules that came from it. Those share its conditions. */
const ruleFiles = new WeakMap<readonly Condition[], string>();

/** Identifies a file under any path or link. The time distinguishes a later file that reuses its inode. */
const getFileKey = (stats: BigIntStats) =>
  `${stats.dev}:${stats.ino}:${stats.isDirectory() ? stats.birthtimeNs : stats.mtimeNs}`;

/** Records that `input` was read from the file or directory with these `stats`. */
export function recordInput(input: Dataset | RuleSet, stats: BigIntStats): void {
  if (!stats.isFile() && !stats.isDirectory()) return;
  if (input.kind !== 'rules') dataFiles.add(getFileKey(stats));
  else ruleFiles.set(input.sides.conditions, getFileKey(stats));
}

/** Throws UsageError if `path`, or its directory, is data that was read or the source of one of `ruleSets`. */
export function rejectOverwrite(path: string, ruleSets: readonly RuleSet[] = []): void {
  const isInput = (candidate: string) => {
    try {
      const key = getFileKey(fs.statSync(candidate, { bigint: true }));
      return dataFiles.has(key) || ruleSets.some(({ sides }) => ruleFiles.get(sides.conditions) === key);
    } catch {
      // The write reports why the path is not accessible.
      return false;
    }
  };
  const params = { path: { literal: path } };
  if (isInput(path))
    throw new UsageError('output-is-input', '{path} would overwrite the input. Name another file.', params);
  if (isInput(process.getBuiltinModule('node:path').dirname(path)))
    throw new UsageError('output-in-input', '{path} is in the input directory. Write it elsewhere.', params);
}
