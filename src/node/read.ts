import type { BigIntStats } from 'node:fs';
import type { Diagnostic } from '../core/diagnostics.js';
import { InputError, LimitError } from '../core/errors.js';
import { validateOptions } from '../core/options.js';
import type { Dataset } from '../data/dataset.js';
import type { ReadOptions } from '../io/options.js';
import { readSource, readSpecs } from '../io/read.js';
import { CHUNK_BYTES, prefixDiagnostic, sourceOf } from '../io/source.js';
import type { RuleSet } from '../rules/rule-set.js';
import { assertPath, wrapFileError } from './file-error.js';
import { recordInput } from './input-guard.js';

type DataShape = Exclude<ReadOptions['shape'], 'rules' | undefined>;

// An ES import of node:fs also loads its streams and promises, which takes longer than reading a small file.
const fs = process.getBuiltinModule('node:fs');

/** Yields the content of `descriptor`, each chunk in a buffer of its own. */
async function* readFileChunks(descriptor: number): AsyncGenerator<Uint8Array> {
  for (;;) {
    const chunk = new Uint8Array(Buffer.allocUnsafeSlow(CHUNK_BYTES).buffer);
    const length = fs.readSync(descriptor, chunk);
    if (length === 0) return;
    yield chunk.subarray(0, length);
  }
}

/** Reads the file at `path`. An empty result has its header in a file beside it, and no byte in JSON Lines. */
async function readPlainFile(path: string, descriptor: number, stats: BigIntStats, options: ReadOptions) {
  const readHeader = async (format: string) => (await import('./header-file.js')).readHeaderFile(path, format, options);
  const size = Number(stats.size);
  const isEmptyFile = stats.isFile() && size === 0 && (options.shape ?? 'rules') === 'rules';
  const emptyRules = isEmptyFile ? await readHeader('jsonl') : undefined;
  if (emptyRules) return emptyRules;
  const input = await readSource({ name: path, size, chunks: readFileChunks(descriptor) }, options);
  const load = input.kind === 'rules' ? input.info.load : undefined;
  const lacksHeader = load?.diagnostics.some((note) => typeof note !== 'string' && note.code === 'empty-rule-file');
  return (load && lacksHeader && (await readHeader(load.format))) || input;
}

async function readFile(path: string, options: ReadOptions): Promise<Dataset | RuleSet> {
  const descriptor = fs.openSync(path, 'r');
  try {
    const stats = fs.fstatSync(descriptor, { bigint: true });
    const input = stats.isDirectory()
      ? await (await import('./read-directory.js')).readDirectory(path, options)
      : await readPlainFile(path, descriptor, stats, options);
    recordInput(input, stats);
    return input;
  } finally {
    fs.closeSync(descriptor);
  }
}

function readStandardInput(options: ReadOptions): Promise<Dataset | RuleSet> {
  const { signal } = options;
  if (signal) process.getBuiltinModule('node:stream').addAbortSignal(signal, process.stdin);
  return readSource({ name: 'standard input', chunks: process.stdin }, options);
}

/** Returns `error` with the file `name` in its message. */
function locateError(error: unknown, name: string): unknown {
  const ErrorClass = [InputError, LimitError].find((candidate) => error instanceof candidate);
  if (!ErrorClass) return wrapFileError(error, 'read', name);
  return new ErrorClass(prefixDiagnostic(error as Diagnostic, 'file', { literal: name }), { cause: error });
}

/** Returns `options` with the content of the file that `taxonomy` names, if it is a path. */
export async function loadTaxonomyFile<Options extends Pick<ReadOptions, 'taxonomy' | 'encoding'>>(
  options: Options,
): Promise<Options> {
  const { taxonomy: path, encoding } = options;
  if (typeof path !== 'string' || path === '') return options;
  const { readTaxonomy } = await import('../io/tabular/taxonomy.js');
  try {
    return { ...options, taxonomy: await readTaxonomy(sourceOf(path, fs.readFileSync(path)), encoding) };
  } catch (error) {
    throw locateError(error, path);
  }
}

/** Reads data or rules from `path`, where `-` is standard input. `options.shape` narrows the return type. */
export function read(path: string, options: ReadOptions & { shape: 'rules' }): Promise<RuleSet>;
export function read(path: string, options: ReadOptions & { shape: DataShape }): Promise<Dataset>;
export function read(path: string, options?: ReadOptions): Promise<Dataset | RuleSet>;
export async function read(path: string, options: ReadOptions = {}): Promise<Dataset | RuleSet> {
  assertPath('path', path);
  const validatedOptions = await loadTaxonomyFile(validateOptions(options, readSpecs));
  const name = path === '-' ? 'standard input' : path;
  try {
    return await (path === '-' ? readStandardInput(validatedOptions) : readFile(path, validatedOptions));
  } catch (error) {
    throw locateError(error, name);
  }
}
