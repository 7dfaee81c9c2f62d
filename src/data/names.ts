// Normalises the names of columns, items and categories, and looks them up.
import { UsageError } from '../core/errors.js';

const NON_ASCII = /[^\0-~]/;
const MAX_LISTED_NAMES = 12;

/** Returns `text` trimmed, in Unicode NFC, without zero-width characters and with no-break spaces as spaces. */
export function normalizeLabel(text: string): string {
  if (!NON_ASCII.test(text)) return text.trim();
  return text
    .replace(/[\u200b\ufeff]/g, '')
    .replace(/[\u00a0\u202f]/g, ' ')
    .trim()
    .normalize('NFC');
}

/** Returns a comparison key for `label` that ignores letter case, repeated spaces and character width. */
export function foldLabel(label: string): string {
  return (NON_ASCII.test(label) ? label.normalize('NFKC') : label).toLowerCase().replace(/\s\s+/g, ' ');
}

/** Returns the index of the exact match of `query` in `names`, or else the indexes of all case-insensitive matches. */
export function findMatchingNames(names: readonly string[], query: string): number[] {
  const label = normalizeLabel(query);
  const exactIndex = names.includes(query) ? names.indexOf(query) : names.indexOf(label);
  if (exactIndex >= 0) return [exactIndex];
  const key = foldLabel(label);
  return names.flatMap((name, index) => (foldLabel(name) === key ? [index] : []));
}

/** Returns the entry of `names` that matches `query`, or `query` itself unless exactly one does. */
export function resolveName(names: readonly string[], query: string): string {
  const matches = findMatchingNames(names, query);
  return matches.length === 1 ? names[matches[0]] : query;
}

/**
 * Returns the index in `names` that matches `query`, the value of `option`. Throws UsageError unless exactly one does.
 * `noun` describes the names in that error, and must not contain user data.
 */
export function findNameIndex(names: readonly string[], query: string, option: string, noun = 'column'): number {
  const matches = findMatchingNames(names, query);
  if (matches.length === 1) return matches[0];
  if (matches.length > 1) {
    throw new UsageError('ambiguous-name', '{option} names {query}, which could be {names}. Match its letter case.', {
      option: { option },
      query,
      names: matches.map((index) => names[index]),
    });
  }
  const prefix = foldLabel(query).slice(0, 4);
  const isSimilar = (name: string) => names.length > MAX_LISTED_NAMES && foldLabel(name).includes(prefix);
  const { similar = [], other = [] } = Object.groupBy(names, (name) => (isSimilar(name) ? 'similar' : 'other'));
  throw new UsageError(
    'unknown-name',
    '{option} names {query}, but there is no such {noun}. The {noun}s are {names:12}.',
    {
      option: { option },
      query,
      noun: { literal: noun },
      names: [...similar, ...other],
    },
  );
}

/** Like `findNameIndex`, but an integer `query` that is not one of `names` is a 1-based position. */
export function findColumnIndex(names: readonly string[], query: string, option: string, noun?: string): number {
  const isPosition = /^[1-9]\d*$/.test(query) && Number(query) <= names.length && !names.includes(query);
  return isPosition ? Number(query) - 1 : findNameIndex(names, query, option, noun);
}

/** Returns whether an entry of `list` matches the column `name`. */
export const isNameListed = (list: readonly (string | undefined)[], name: string): boolean =>
  list.some((entry) => entry !== undefined && findMatchingNames([name], entry).length > 0);
