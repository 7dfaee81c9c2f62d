import type { Note } from '../../core/diagnostics.js';
import { createDiagnostic } from '../../core/diagnostics.js';
import { compareText, quote } from '../../core/text.js';
import { normalizeLabel } from '../../data/names.js';

/** A candidate separator between the items of a side. */
interface Separator {
  text: string;
  /** Matches an item and the separator after it. Group 1 is a quoted item, and group 2 an unquoted one. */
  item: RegExp;
}

const IN_QUOTES = String.raw`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`;
/** A range such as `[1,5)`, or bracketed text, inside which separators are ignored. */
const IN_BRACKETS = String.raw`[[(][^[\]()]*[\])]`;

function createSeparator(text: string, source: string): Separator {
  const quoted = String.raw` ?(?:np\.\w+\(|u)?(${IN_QUOTES})\)?(?=${source}|$)`;
  return { text, item: new RegExp(`(?:${quoted}|((?:${IN_BRACKETS}|(?!${source}).)+))(?:${source})?`, 'gs') };
}

const COMMA = createSeparator(',', ',');
/** arules puts no space after its commas, so "jam, apricot" is one item. */
const TIGHT_COMMA = createSeparator(',', ',(?! )');
const SPACED_COMMA = createSeparator(', ', ', ');
const CONJUNCTIONS = [createSeparator('and', ' (?:and|AND) '), createSeparator('&', '&+')];
const OTHER_SEPARATORS = [
  createSeparator('∧', '∧'),
  createSeparator(';', ';'),
  createSeparator('|', String.raw`\|`),
  createSeparator('+', String.raw` \+ `),
];

const PYTHON_SET = /^(?:frozen)?set\((?:[{[](.*)[}\]])?\)$/s;
const LIST = /^\{(.*)\}$|^[[(](u?['"].*|[^[\]()]*)[\])]$/s;

/** Returns the side `text` without its enclosing brackets. */
function stripBrackets(text: string): string {
  if (text === '(always)') return '';
  const match = PYTHON_SET.exec(text) ?? LIST.exec(text);
  return match ? (match[1] ?? match[2] ?? '') : text;
}

const NUMPY_VALUE = /^ ?np\.\w+\((.*)\)$/;
const ESCAPE = /\\(x[\da-f]{2}|u[\da-f]{4}|U00(?:0[\da-f]|10)[\da-f]{4}|.)/gs;
const CONTROL_CHARACTERS: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };

/** Returns the value of a Python or JSON string literal. */
function parseStringLiteral(literal: string): string {
  return literal
    .slice(1, -1)
    .replace(ESCAPE, (_, code: string) =>
      code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (CONTROL_CHARACTERS[code] ?? code),
    );
}

function splitItems(side: string, { item }: Separator): string[] {
  const items: string[] = [];
  item.lastIndex = 0;
  for (let match = item.exec(side); match; match = item.exec(side)) {
    // Labels are normalized like those of data, so that the rules match the data that they were mined from.
    const name = normalizeLabel(match[1] ? parseStringLiteral(match[1]) : match[2].replace(NUMPY_VALUE, '$1'));
    if (name !== '') items.push(name);
  }
  return items;
}

const SAMPLE_SIZE = 5000;

/**
 * Returns the candidate whose parts most often occur as whole sides. If `isHandwritten`, ties go to the candidate that
 * splits the most sides.
 */
function chooseSeparator(
  sides: string[],
  wholeSides: Set<string>,
  candidates: Separator[],
  isHandwritten: boolean,
): Separator {
  const step = Math.ceil(sides.length / SAMPLE_SIZE);
  const sample = sides.filter((_, index) => index % step === 0);
  const scores = candidates.map((candidate) => {
    const splitResults = sample.map((side) => splitItems(side, candidate)).filter((items) => items.length > 1);
    const confirmed = splitResults.filter((items) => items.every((item) => wholeSides.has(item)));
    return confirmed.length * (SAMPLE_SIZE + 1) + (isHandwritten ? splitResults.length : 0);
  });
  return candidates[scores.indexOf(Math.max(...scores))];
}

/** Rejoins the `items` that are parts of a label with a comma. `labels` maps a first part to the labels' parts. */
function rejoinLabels(items: string[], labels: Map<string, string[][]>): string[] {
  const joined: string[] = [];
  for (let index = 0; index < items.length;) {
    const labelParts = labels
      .get(items[index])
      ?.find((parts) => parts.every((part, offset) => items[index + offset] === part));
    joined.push(labelParts?.join(',') ?? items[index]);
    index += labelParts?.length ?? 1;
  }
  return joined;
}

/**
 * Rejoins the parts of labels such as `income=$40,000+` or `colour=red,green`. A part continues a label if it starts no
 * side, has the form of a continuation, and follows a part that never occurs without one.
 */
function rejoinFragments(sides: string[][]): { items: string[][]; labels: string[] } {
  const firstParts = new Set(sides.flatMap((parts) => parts.slice(0, 1)));
  const areColumnValues = firstParts.values().every((part) => part.includes('='));
  const isContinuation = (previous: string, part: string | undefined) => {
    if (part === undefined || part.includes('=') || firstParts.has(part)) return false;
    return (
      areColumnValues || (/\d,\d{3}(?!\d)/.test(`${previous.at(-1)},${part.slice(0, 4)}`) && /\D/.test(previous + part))
    );
  };
  const completeParts = new Set(
    sides.flatMap((parts) => parts.filter((part, index) => !isContinuation(part, parts[index + 1]))),
  );
  const labels = new Set<string>();
  const items = sides.map((parts) => {
    const joined: string[] = [];
    let isOpen = false;
    parts.forEach((part, index) => {
      const label = isOpen ? `${joined.pop()},${part}` : part;
      const wasOpen = isOpen;
      isOpen =
        isContinuation(label, parts[index + 1]) &&
        (!completeParts.has(part) || (wasOpen && /^\d{3}/.test(parts[index + 1])));
      if (wasOpen && !isOpen) labels.add(label);
      joined.push(label);
    });
    return joined;
  });
  return { items, labels: [...labels] };
}

/** Returns the adjacent items that never occur apart, which could be one label that contains `separator`. */
function findInseparablePairs(sides: string[][], separator: string): string[] {
  const [next, previous] = [new Map<string, string>(), new Map<string, string>()];
  const recordNeighbour = (neighbours: Map<string, string>, item: string, neighbour = '') =>
    neighbours.set(item, (neighbours.get(item) ?? neighbour) === neighbour ? neighbour : '');
  for (const items of sides) {
    for (const [index, item] of items.entries()) {
      recordNeighbour(next, item, items[index + 1]);
      recordNeighbour(previous, item, items[index - 1]);
    }
  }
  return [...next].filter(([first, second]) => previous.get(second) === first).map((pair) => pair.join(separator));
}

export interface SideTexts {
  /** The distinct texts of a file's sides. */
  texts: string[];
  /** The indexes of the `texts` that occur as a consequent. */
  consequents: Set<number>;
  /** Whether the file has counts, as a person writes them, instead of a mining tool's supports. */
  isHandwritten: boolean;
}

/** Returns the items of each side, for a file that another tool wrote. One separator is inferred for the file. */
export function splitSides({ texts, consequents, isHandwritten }: SideTexts): {
  items: string[][];
  notes: Note[];
} {
  const sides = texts.map(stripBrackets);
  if (texts.every((text) => PYTHON_SET.test(text))) {
    // The order of a Python set varies between runs.
    return { items: sides.map((side) => splitItems(side, COMMA).sort(compareText)), notes: [] };
  }
  const wholeSides = new Set(sides);
  const isQuoted = sides.every((side) => /^(u?['"]|np\.|$)/.test(side));
  const isArules = !isHandwritten && !isQuoted && texts.every((text) => text.startsWith('{'));
  const commas = isHandwritten ? [COMMA] : [SPACED_COMMA, TIGHT_COMMA];
  // In the braces of arules, "salt & pepper" is one item, even beside "salt" and "pepper".
  const candidates = [...(isArules ? [TIGHT_COMMA, SPACED_COMMA] : [...commas, ...CONJUNCTIONS]), ...OTHER_SEPARATORS];
  const separator = isQuoted ? COMMA : chooseSeparator(sides, wholeSides, candidates, isHandwritten);
  const items = sides.map((side) => splitItems(side, separator));

  if (isArules && separator === TIGHT_COMMA) {
    // arules mines consequents of one item, so a comma in one is part of a label.
    const labels = new Map<string, string[][]>();
    for (const parts of Array.from(consequents, (side) => items[side])) {
      if (parts.length < 2 || parts.some((part) => wholeSides.has(part))) continue;
      labels.getOrInsert(parts[0], []).push(parts);
    }
    const joined = rejoinFragments(labels.size > 0 ? items.map((side) => rejoinLabels(side, labels)) : items);
    const template = 'Read each of these as one item that contains a comma: {labels}.';
    const notes =
      joined.labels.length > 0 ? [createDiagnostic('comma-labels', template, { labels: joined.labels })] : [];
    return { items: joined.items, notes };
  }
  if (isQuoted || items.every((side) => side.length < 2)) return { items, notes: [] };
  const notes = [
    createDiagnostic('sides-split', 'The sides were split into items at {separator}.', {
      separator: { literal: quote(separator.text) },
    }),
  ];
  const pairs = isHandwritten ? [] : findInseparablePairs(items, separator.text);
  if (pairs.length > 0)
    notes.push(
      createDiagnostic('inseparable-items', 'These are read as two items each, but never occur apart: {pairs}.', {
        pairs,
      }),
    );
  return { items, notes };
}

const ARROW = /^(\{.*?\}) => (\{.*\})$|^(.*?)(?:==?>|--?>|→|⇒)(.*)$/s;

/** Returns the sides of `a => b`, or undefined if `text` has no arrow or has an unclosed brace. */
export function splitRule(text: string): [antecedent: string, consequent: string] | undefined {
  const match = ARROW.exec(text.trim());
  if (!match) return undefined;
  const [antecedent, consequent] = [match[1] ?? match[3].trim(), match[2] ?? match[4].trim()];
  const isUnclosed = (side: string) => side.startsWith('{') && !side.endsWith('}');
  return isUnclosed(antecedent) || isUnclosed(consequent) ? undefined : [antecedent, consequent];
}
