import { createDiagnostic, type Diagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { LIST_SEPARATOR } from './records.js';
import { computeFraction, hasSpaceSeparatedItems, isPlaceholder } from './sample-statistics.js';

/** A list literal of JSON, Python, NumPy, R or arules. The capture groups contain its entries. */
export const LIST_LITERAL =
  /^(?:\[([^\]]*)\]|\{([^}]*)\}|frozenset\(\{(.*)\}\)|c?\((["'\d].*)\)|(?:frozen)?set\(\)|character\(0\))$/s;
const LIST_ENTRY = /"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'(?=\s*(?:,|$)|\s+["'])|([^\s,][^,]*)/gs;

function unescapeString(text: string): string {
  return text.replace(/\\(?:u([\da-f]{4})|(.))/gis, (_, code, character) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : character,
  );
}

/** Returns the items of a `cell` such as `oat;rye`, `{oat,rye}` or `['oat', 'rye']`. */
export function splitItems(cell: string, separator: string): string[] {
  const entries = separator === ',' ? LIST_LITERAL.exec(cell)?.slice(1).join('') : undefined;
  if (entries === undefined) return cell.split(separator);
  if (/^[\d\s]+$/.test(entries)) return entries.trim().split(/\s+/);
  return Array.from(entries.matchAll(LIST_ENTRY), (entry) => entry[3] ?? unescapeString(entry[1] ?? entry[2]));
}

/** Infers the separator of `texts` that each contain a whole basket. The parts must recur across different cells. */
export function findItemSeparator(texts: readonly string[]): string | undefined {
  const cells = [...new Set(texts.slice(0, 500))];
  if (cells.some((cell) => cell.includes(LIST_SEPARATOR))) return LIST_SEPARATOR;
  if (computeFraction(cells, (cell) => LIST_LITERAL.test(cell)) > 0.9) return ',';
  const candidates = [',', ';', '|'].filter((separator) => {
    if (computeFraction(cells, (cell) => cell.includes(separator)) < 0.5) return false;
    const parts = cells.flatMap((cell) => cell.split(separator).map((part) => part.trim()));
    return new Set(parts).size <= 0.9 * parts.length;
  });
  if (candidates.length > 1) {
    throw new InputError(
      'ambiguous-item-separator',
      'The items in cells such as {example} could be separated by any of {separators}. Name one with {@itemSeparator}.',
      { example: cells[0], separators: candidates },
    );
  }
  return (
    candidates[0] ??
    (computeFraction(cells, (cell) => cell.includes(' ')) >= 0.5 && hasSpaceSeparatedItems(cells) ? ' ' : undefined)
  );
}

export const createSeparatorNotes = (separator: string | undefined): Diagnostic[] =>
  separator && separator !== LIST_SEPARATOR
    ? [createDiagnostic('cells-split', 'Split the cells into items at {separator}.', { separator })]
    : [];

/** Returns a note on the `items` that look like missing-value markers, since in baskets every string is an item. */
export function createNullLikeItemNotes(items: readonly string[]): Diagnostic[] {
  const nullLikeItems = items.filter(isPlaceholder);
  if (nullLikeItems.length === 0) return [];
  return [
    createDiagnostic('null-like-items', 'Read {items} as an ordinary item. {@ignoreItems} excludes it.', {
      items: nullLikeItems,
    }),
  ];
}
