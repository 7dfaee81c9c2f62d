/** 1234567 → "1,234,567". Avoids `Intl`, whose first use costs more than a small job. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** "1 rule", "5,668 rules". */
export function pluralize(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`;
}

/** Rounds `value` to `digits` significant digits for display. */
export function formatValue(value: number, digits = 3): string {
  if (Number.isNaN(value)) return 'undefined';
  if (!Number.isFinite(value)) return value > 0 ? '∞' : '-∞';
  if (Math.abs(value) >= 10 ** digits && Math.abs(value) < 1e15) return formatCount(Math.round(value));
  const rounded = Number(value.toPrecision(digits));
  return rounded !== 0 && Math.abs(rounded) < 1e-4 ? rounded.toExponential() : String(rounded);
}

/** 0.1188 → "11.9%". */
export function formatPercent(fraction: number): string {
  return `${formatValue(100 * fraction)}%`;
}

/** Formats a ratio as a whole percentage, with a decimal where it would otherwise round to 100% or 0%. */
export function formatRatio(numerator: number, denominator = 1): string {
  const percent = (100 * numerator) / denominator;
  if (percent > 99 && numerator < denominator) return `${Math.floor(10 * percent) / 10}%`;
  if (percent < 1 && numerator > 0) return percent < 0.1 ? '<0.1%' : `${percent.toFixed(1)}%`;
  return Number.isFinite(percent) ? `${Math.round(percent)}%` : '-';
}

/** Quotes user data for a message, on one line and truncated to 60 characters. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 57)}...` : text);
}

/** Quotes the first `maxCount` texts: `"a", "b" and 3 more`. */
export function quoteList(texts: readonly string[], maxCount = 6): string {
  const quoted = texts.slice(0, maxCount).map(quote).join(', ');
  return texts.length > maxCount ? `${quoted} and ${formatCount(texts.length - maxCount)} more` : quoted;
}

/** Returns "a", "a and b" or "a, b and c". */
export function joinWithAnd(names: readonly string[]): string {
  return names.length < 2 ? names.join('') : `${names.slice(0, -1).join(', ')} and ${names.at(-1)}`;
}

/** Escapes one UTF-16 code unit as `\uXXXX`. */
export function escapeCodeUnit(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Orders by UTF-16 code units, which is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/**
 * Like `JSON.stringify`, with non-finite numbers as the strings "Infinity", "-Infinity" and "NaN". `replaceObject` may
 * substitute each object or array.
 */
export function toJson(value: unknown, replaceObject?: (value: object) => object): string {
  return JSON.stringify(value, (_key, entry) => {
    if (typeof entry === 'number') return Number.isFinite(entry) ? entry : String(entry);
    return replaceObject && typeof entry === 'object' && entry !== null ? replaceObject(entry) : entry;
  });
}

/** The characters that XML 1.0 forbids, even as references. */
const XML_FORBIDDEN_CHARACTERS = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** Escapes `text` for XML content or an attribute value. A character that XML forbids becomes U+FFFD. */
export function escapeXml(text: string): string {
  return text
    .replace(XML_FORBIDDEN_CHARACTERS, '\ufffd')
    .replace(/[&<>"\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Formats a sum, such as of money, to two decimals: `12,345.60`. */
export function formatAmount(value: number): string {
  if (!(Math.abs(value) >= 1 && Math.abs(value) < 1e15)) return formatValue(value);
  const [whole, decimals] = value.toFixed(2).split('.');
  return `${formatCount(Number(whole))}.${decimals}`;
}
