import { findFirstIndex } from '../../core/binary-search.js';
import type { Diagnostic } from '../../core/diagnostics.js';
import type { Spellings } from '../../data/dataset.js';
import { checkLimit } from '../../data/limits.js';
import { normalizeLabel } from '../../data/names.js';
import { createNoteIfNonzero } from './finalize-dataset.js';
import { StringIntMap } from './string-int-map.js';

export const BLANK_ID = -1;

/** A `Map` needs no JIT warm-up, so it is faster than `StringIntMap` up to this size, and for this many look-ups. */
const MAX_NATIVE_MAP_SIZE = 20_000;
const MAX_NATIVE_LOOKUP_COUNT = 100_000;
const SMALL_INTEGER_LIMIT = 2 ** 21;
const EMPTY_IDS = new Int32Array(0);

/** Copies `substring`, since a V8 sliced string would retain its whole input chunk. */
const copyText = (substring: string): string => (substring.length > 12 ? ` ${substring}`.slice(1) : substring);

const isGreaterText = (a: string, b: string): boolean => (a.length === b.length ? a > b : a.length > b.length);

/** Assigns ids to the distinct labels of a column or of all baskets, and records which ones normalisation changed. */
export class LabelDictionary {
  readonly texts: string[] = [];
  /** The original spellings that were changed, by cause. */
  readonly changed = { trimmed: [] as string[], normalised: [] as string[] };
  #ids: Map<string, number> | StringIntMap = new Map();
  /** For each integer below `SMALL_INTEGER_LIMIT`, its id plus 1, or 0 if it has none. */
  #numberIds = EMPTY_IDS;
  /** The latest text and its id. The lines of one order repeat its id and date, and comparing is faster than hashing. */
  #lastText = '';
  #lastId = BLANK_ID;
  #lastCharCode = Number.NaN;
  /** Excludes single characters, whose hash V8 caches. */
  #lookupCount = 0;
  /** Whether `texts` ascend by length and then by code unit, as order ids and timestamps do. `#ids` is then empty. */
  #isAscending = true;

  /** Returns the index in `texts` of the normalised `text`, which is added if it is new, or BLANK_ID if it is blank. */
  internText(text: string): number {
    const charCode = text.charCodeAt(text.length - 1);
    if (charCode === this.#lastCharCode && text === this.#lastText) return this.#lastId;
    if (this.#ids instanceof Map && text.length > 1 && ++this.#lookupCount === MAX_NATIVE_LOOKUP_COUNT) {
      this.#ids = new StringIntMap(this.#ids);
    }
    const id = this.#appendAscendingText(text) ?? this.#ids.get(text) ?? this.#internNewText(text);
    this.#lastText = text;
    this.#lastId = id;
    this.#lastCharCode = charCode;
    return id;
  }

  /** Like `internText`. Small non-negative integers, which most item codes are, skip the conversion to a string. */
  internNumber(value: number): number {
    if (value >>> 0 !== value || value >= SMALL_INTEGER_LIMIT) return this.internText(String(value));
    if (value >= this.#numberIds.length) {
      const resized = new Int32Array(2 * value + 16);
      resized.set(this.#numberIds);
      this.#numberIds = resized;
    }
    this.#numberIds[value] ||= this.internText(String(value)) + 1;
    return this.#numberIds[value] - 1;
  }

  /** Returns the index of `text` in `texts`, or BLANK_ID if it is absent. */
  findId(text: string): number {
    if (!this.#isAscending) return this.#ids.get(text) ?? BLANK_ID;
    const id = findFirstIndex(0, this.texts.length, (index) => !isGreaterText(text, this.texts[index]));
    return this.texts[id] === text ? id : BLANK_ID;
  }

  has(text: string): boolean {
    return this.findId(text) !== BLANK_ID;
  }

  /** Returns each text that normalisation changed, with its label. */
  listSpellings(): Spellings {
    return [...this.changed.trimmed, ...this.changed.normalised].map((text) => [text, normalizeLabel(text)]);
  }

  /** Adds `substring` without a look-up if it keeps `texts` ascending, which proves it new. Otherwise returns undefined. */
  #appendAscendingText(substring: string): number | undefined {
    if (!this.#isAscending) return undefined;
    const text = copyText(substring);
    if (isGreaterText(text, this.texts.at(-1) ?? '') && normalizeLabel(text) === text) {
      checkLimit('distinctLabels', this.texts.length + 1);
      return this.texts.push(text) - 1;
    }
    this.#indexTexts();
    return undefined;
  }

  #indexTexts(): void {
    if (!this.#isAscending) return;
    this.#isAscending = false;
    if (this.texts.length >= MAX_NATIVE_MAP_SIZE) this.#ids = new StringIntMap();
    for (const [id, text] of this.texts.entries()) this.#ids.set(text, id);
  }

  #internNewText(substring: string): number {
    checkLimit('distinctLabels', this.#ids.size + 1);
    const text = copyText(substring);
    const label = normalizeLabel(text);
    const id = label === '' ? BLANK_ID : label === text ? this.texts.push(label) - 1 : this.internText(label);
    if (label !== text && label !== '') this.changed[label === text.trim() ? 'trimmed' : 'normalised'].push(text);
    this.#ids.set(text, id);
    if (this.#ids.size === MAX_NATIVE_MAP_SIZE && this.#ids instanceof Map) this.#ids = new StringIntMap(this.#ids);
    return id;
  }
}

/** Returns notes on the labels that `dictionaries` changed. */
export function createLabelNotes(dictionaries: readonly LabelDictionary[]): Diagnostic[] {
  const [trimmed, normalised] = (['trimmed', 'normalised'] as const).map((cause) =>
    dictionaries.flatMap(({ changed }) => changed[cause]),
  );
  return [
    ...createNoteIfNonzero(
      trimmed.length,
      'labels-trimmed',
      'Trimmed the spaces around {count|label}, such as {example}.',
      { example: trimmed[0] },
    ),
    ...createNoteIfNonzero(
      normalised.length,
      'labels-normalised',
      'Normalised the Unicode form of {count|label}, such as {example}.',
      { example: normalised[0] },
    ),
  ];
}
