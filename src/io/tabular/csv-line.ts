/** Matches text that a spreadsheet would evaluate as a formula. A plain signed number does not match. */
const FORMULA = /^(?![+-]\d+(\.\d+)?(e[+-]?\d+)?$)\s*[=+\-@]/i;

/** Quotes `value` if needed. An apostrophe prefix prevents spreadsheets from evaluating a formula. */
function formatCsvCell(value: string | number): string {
  if (typeof value === 'number') return String(value);
  const text = FORMULA.test(value) ? `'${value}` : value;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Without it, spreadsheets decode a UTF-8 file in a legacy encoding. */
export const BYTE_ORDER_MARK = '\ufeff';

/** Returns `cells` as one CSV line, with its terminator. */
export function formatCsvLine(cells: readonly (string | number)[]): string {
  return `${cells.map(formatCsvCell).join(',')}\n`;
}
