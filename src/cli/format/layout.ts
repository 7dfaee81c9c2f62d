const MIN_LINE_WIDTH = 40;
const MAX_LINE_WIDTH = 100;
/** Latin, Greek, Cyrillic, punctuation, arrows, operators and box drawing: one column for each code unit. */
const SINGLE_WIDTH_TEXT = /^[ -~\xa0-\xac\xae-\u02ff\u0370-\u0482\u2010-\u2027\u2190-\u22ff\u2500-\u259f]*$/;

let stringWidth: ((text: string) => number) | undefined;

/** Returns the number of terminal columns that `text` occupies. */
export function measureWidth(text: string): number {
  if (SINGLE_WIDTH_TEXT.test(text)) return text.length;
  // Loaded on first use, since its Unicode tables take longer to initialise than a small job takes to run.
  stringWidth ??= process.getBuiltinModule('node:module').createRequire(import.meta.url)('string-width').default;
  return (stringWidth as NonNullable<typeof stringWidth>)(text);
}

/** Returns the terminal's width, clamped to a readable range, or 80 in a pipe. */
export function getLineWidth(): number {
  return Math.min(MAX_LINE_WIDTH, Math.max(MIN_LINE_WIDTH, process.stdout.columns || 80));
}

/** Fills lines with `tokens`, which are never split. The first line starts with `prefix` and the others with `indent`. */
export function fillLines(tokens: readonly string[], prefix = '', indent = ' '.repeat(measureWidth(prefix))): string[] {
  const lines: string[] = [];
  for (const token of tokens) {
    const last = lines.length - 1;
    if (last >= 0 && measureWidth(`${lines[last]} ${token}`) <= getLineWidth()) lines[last] += ` ${token}`;
    else lines.push((last < 0 ? prefix : indent) + token);
  }
  return lines;
}

/** Wraps `text` at spaces. The first line starts with `prefix`, and the others are indented to match. */
export function wrapText(text: string, prefix = ''): string[] {
  return fillLines(text.split(' '), prefix);
}

/** Pads cells into columns, two spaces apart. The first `leftAlignedCount` columns align left and the others right. */
export function alignColumns(rows: readonly (readonly string[])[], leftAlignedCount = 0): string[] {
  const widths = rows[0].map((_, column) => rows.reduce((max, row) => Math.max(max, measureWidth(row[column])), 0));
  const padCell = (cell: string, column: number): string => {
    const padding = ' '.repeat(widths[column] - measureWidth(cell));
    return column < leftAlignedCount ? cell + padding : padding + cell;
  };
  return rows.map((row) => row.map(padCell).join('  '));
}

/** Formats pairs as two columns, in which the text wraps. */
export function formatDefinitions(entries: readonly (readonly [label: string, text: string])[], indent = ''): string[] {
  const width = Math.max(...entries.map(([label]) => label.length));
  return entries.flatMap(([label, text]) => wrapText(text, `${indent}${label.padEnd(width)}  `));
}

export const escapeNewlines = (text: string): string => text.replaceAll('\n', '\\n');

/** Joins the non-empty blocks of lines, with a blank line between them. */
export function joinParagraphs(blocks: readonly (readonly string[])[]): string {
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map((line) => line.trimEnd()).join('\n'))
    .join('\n\n');
}
