// An empty CSV or JSON Lines result has no row for its header, which is therefore stored in a file beside it.
import { readFile, rm, stat } from 'node:fs/promises';
import type { LoadReport } from '../data/dataset.js';
import type { ReadOptions } from '../io/options.js';
import { readSource } from '../io/read.js';
import { isFileHeader } from '../io/rules/detect-rules.js';
import { sourceOf } from '../io/source.js';
import type { RuleSet } from '../rules/rule-set.js';
import { wrapFileError } from './file-error.js';
import { writeFileAtomic } from './write-file-atomic.js';

const getHeaderPath = (path: string): string => `${path}.rulescope.json`;

/** Returns the header that is stored beside `path`, if there is one. */
async function loadHeader(path: string): Promise<string | undefined> {
  const text = await readFile(getHeaderPath(path), 'utf8').catch(() => '');
  return isFileHeader(text) ? text : undefined;
}

/** Stores `header` beside the file at `path`. Without `header`, it removes that of an earlier result. */
export async function updateHeaderFile(path: string, header?: string): Promise<void> {
  const headerPath = getHeaderPath(path);
  try {
    if (header === undefined) {
      if (await loadHeader(path)) await rm(headerPath);
    } else if ((await stat(path)).isFile()) await writeFileAtomic(headerPath, [header]);
  } catch (error) {
    throw wrapFileError(error, 'write', headerPath);
  }
}

/** Returns the empty rule set whose header is beside `path`, if there is one. `format` is that of the file at `path`. */
export async function readHeaderFile(path: string, format: string, options: ReadOptions): Promise<RuleSet | undefined> {
  const header = await loadHeader(path);
  if (header === undefined) return undefined;
  const rules = (await readSource(sourceOf(getHeaderPath(path), header), {
    shape: 'rules',
    rows: options.rows,
  })) as RuleSet;
  return rules.mergeInfo({ load: { ...(rules.info.load as LoadReport), format } });
}
