// CSV and JSON Lines have no place for metadata but their rows. Their last column holds the file header as JSON in the
// first row, and a short tag in the others. The tag replaces the header if its row is deleted, or shows that it cannot.
// An empty result has no row, so `node/header-file.ts` stores its header beside the file.
import { InputError } from '../../core/errors.js';
import { hashInt32 } from '../../core/random.js';
import { toJson } from '../../core/text.js';
import { affectsCounts } from '../../data/reading.js';
import { isKnownExtra } from '../../rules/extras.js';
import { type FileHeader, getExtraColumnName, parseHeader } from './header.js';

export const HEADER_COLUMN = 'rulescope';

export const isHeaderColumn = (name: string): boolean => name.trim().toLowerCase() === HEADER_COLUMN;

/** The first format version with a header column. */
const VERSION = 3;
/** The limits on repeating a header that no tag can replace. */
const [MAX_COPIES, MAX_COPIED_CHARACTERS] = [1000, 1 << 22];

/** The letters of a tag, each with the test of when it is present. */
const FLAGS: Record<string, (header: FileHeader) => unknown> = {
  c: ({ labels }) => labels === 'conditions',
  x: ({ labels }) => labels === 'extended',
  i: ({ info }) => info.kind === 'interval',
  t: ({ info }) => info.target !== undefined,
  f: ({ info }) => info.reading?.foldsCase === true,
  k: ({ info }) => info.reading?.foldsCase === false,
  p: ({ info }) => !info.complete,
  n: ({ info }) => info.nInferred,
};

const TAG = /^v(\d+)([a-z]*)(-[\da-f]{8})?$/;

export const isTag = (cell: string): boolean => TAG.test(cell);

/** Whether `tag` ends in a hash, so that its rule means nothing without the header. */
export const needsHeader = (tag: string): boolean => tag.includes('-');

/** Returns a tag such as `v3cf`. A hash follows if `evaluate` and `predict` need more than its letters. */
function createTag(header: FileHeader): string {
  const tag = `v${VERSION}${Object.keys(FLAGS)
    .filter((letter) => FLAGS[letter](header))
    .join('')}`;
  const { steps, model, numericTarget, reading } = header.info;
  if (!steps && !model && !numericTarget && !(reading && affectsCounts(reading))) return tag;
  const bytes = new TextEncoder().encode(toJson({ steps, model, numericTarget, reading }));
  const hash = bytes.reduce((previous, byte) => hashInt32(previous + byte), 1) >>> 0;
  return `${tag}-${hash.toString(16).padStart(8, '0')}`;
}

/** Returns the cells of the header column: `json` in the first `copyCount` rows, and `tag` in the others. */
export function createHeaderCells(header: FileHeader): { json: string; copyCount: number; tag: string } {
  const tag = createTag(header);
  const json = toJson({ ...header, rulescope: VERSION, tag });
  const isRepeated = needsHeader(tag) && header.content === 'rules';
  return {
    json,
    tag,
    copyCount: isRepeated ? Math.min(MAX_COPIES, Math.ceil(MAX_COPIED_CHARACTERS / json.length)) : 1,
  };
}

/** Returns what `tag` and the `columnNames` tell of the header, which lacks its size, n and target. */
export function restoreHeader(tag: string, columnNames: readonly string[]): FileHeader {
  if (needsHeader(tag)) {
    throw new InputError(
      'rule-header-deleted',
      'These rules depend on settings such as preparation steps, units or an intercept, and no row with those settings is left in the column "rulescope". Restore the first row of the original file, or use the select command to remove rules.',
    );
  }
  const [, version, letters] = TAG.exec(tag) as RegExpExecArray;
  const hasFlag = (letter: string) => letters.includes(letter);
  const prefix = getExtraColumnName('');
  return parseHeader({
    rulescope: Number(version),
    content: columnNames.includes('itemset') ? 'itemsets' : 'rules',
    size: 0,
    n: 0,
    labels: hasFlag('x') ? 'extended' : hasFlag('c') ? 'conditions' : 'items',
    extras: columnNames.flatMap((name) =>
      name.startsWith(prefix) ? name.slice(prefix.length) : isKnownExtra(name) ? name : [],
    ),
    info: {
      kind: hasFlag('i') ? 'interval' : 'association',
      complete: !hasFlag('p'),
      notes: [],
      ...((hasFlag('f') || hasFlag('k')) && { reading: { foldsCase: hasFlag('f') } }),
      ...(hasFlag('n') && { nInferred: true }),
    },
  });
}

export const hasTarget = (tag: string): boolean => tag.includes('t');
