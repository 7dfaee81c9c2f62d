export type DecimalMark = '.' | ',';

const PLAIN = {
  '.': /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i,
  ',': /^[+-]?(?:\d+,?\d*|,\d+)(?:e[+-]?\d+)?$/i,
};
const GROUPED = {
  '.': /^[+-]?[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+|(?:[\s'’]\d{3})+)(?:\.\d*)?$/,
  ',': /^[+-]?[1-9]\d{0,2}(?:[.\s'’]\d{3})+(?:,\d*)?$/,
};
const GROUP_SEPARATORS = { '.': /[,\s'’]/g, ',': /[.\s'’]/g };
const UNIT = /^([-−(]?)([$€£¥₹]) ?(.+)$|^(.*\d)(?: ?([$€£¥₹%])| ([a-zµ°]{1,3}))$/i;
/** Longer strings are not numbers. This bounds backtracking in the patterns above. */
const MAX_NUMBER_LENGTH = 400;

/** Parses `1.5`, `1e-3`, `1,234.5`, `−2` or the accounting negative `(2)`. Returns undefined if `text` is not a number. */
export function parseNumber(text: string, decimalMark: DecimalMark): number | undefined {
  if (text.length > MAX_NUMBER_LENGTH) return undefined;
  const simpleValue = parseSimpleNumber(text, decimalMark);
  if (!Number.isNaN(simpleValue)) return simpleValue;
  if (PLAIN[decimalMark].test(text)) return Number(decimalMark === '.' ? text : text.replace(',', '.'));
  if (GROUPED[decimalMark].test(text)) return Number(text.replace(GROUP_SEPARATORS[decimalMark], '').replace(',', '.'));
  const negativeMatch = /^(?:−([\d.,].*)|\((\d.*)\)|(\d.*\d)-)$/.exec(text);
  const magnitude = negativeMatch
    ? parseNumber(negativeMatch[1] ?? negativeMatch[2] ?? negativeMatch[3], decimalMark)
    : undefined;
  return magnitude === undefined ? undefined : -magnitude;
}

/** `$12` → `['12', '$']`, `5 kg` → `['5', 'kg']`. The unit is empty if `text` has none. */
export function splitUnit(text: string): [number: string, unit: string] {
  const match = text.length > MAX_NUMBER_LENGTH || !Number.isNaN(parseSimpleNumber(text, '.')) ? null : UNIT.exec(text);
  if (!match) return [text, ''];
  return match[2] ? [match[1] + match[3], match[2]] : [match[4], match[5] ?? match[6]];
}

/** Returns whether `text` is a number with either decimal mark, with or without a unit. */
export function isNumeric(text: string): boolean {
  if (!Number.isNaN(parseSimpleNumber(text, '.'))) return true;
  if (!/\d/.test(text)) return false;
  const [number] = splitUnit(text);
  return (parseNumber(number, '.') ?? parseNumber(number, ',')) !== undefined;
}

export const isInfinite = (text: string): boolean => /^[+−-]?(?:inf|infinity|∞)$/i.test(text);

export const isWholeNumber = (text: string): boolean => /^\d+$/.test(text);

export const hasFractionalPart = (text: string): boolean => /^-?\d+[.,]\d*[1-9]$/.test(text);

/** Returns the majority decimal mark of the unambiguous `texts`: `1.5` and `1,234.5` count, `1,234` and `12` do not. */
export function inferDecimalMark(texts: Iterable<string>): DecimalMark | undefined {
  let pointMajority = 0;
  for (const text of texts) {
    if (!/\d[.,]|[.,]\d/.test(text)) continue;
    const [number] = splitUnit(text);
    pointMajority += Number(parseNumber(number, '.') !== undefined) - Number(parseNumber(number, ',') !== undefined);
  }
  return pointMajority > 0 ? '.' : pointMajority < 0 ? ',' : undefined;
}

const POWERS_OF_TEN = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

/** Fast path for the form `-12.5`, exact because the digits and the power of ten are exact doubles. Otherwise NaN. */
export function parseSimpleNumber(text: string, decimalMark: DecimalMark | undefined): number {
  const markCode = decimalMark === undefined ? -1 : decimalMark.charCodeAt(0);
  const start = text.charCodeAt(0) === 45 ? 1 : 0;
  let digits = 0;
  let markIndex = -1;
  for (let index = start; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code >= 48 && code <= 57) digits = digits * 10 + (code - 48);
    else if (code === markCode && markIndex < 0 && index > start) markIndex = index;
    else return Number.NaN;
  }
  if (text.length === start || (markIndex < 0 && text.length > start + 1 && text[start] === '0')) return Number.NaN;
  if (text.length - start > 15)
    return markIndex < 0 ? Number.NaN : Number(decimalMark === '.' ? text : text.replace(',', '.'));
  const magnitude = markIndex < 0 ? digits : digits / POWERS_OF_TEN[text.length - 1 - markIndex];
  return start ? -magnitude : magnitude;
}
