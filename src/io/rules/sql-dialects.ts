import { InputError } from '../../core/errors.js';
import type { WriteOptions } from './write-options.js';

export interface Dialect {
  quoteIdentifier(name: string): string;
  quoteString(text: string): string;
  /** Returns a literal that equals only the same characters, whatever the collation of the column. */
  quoteLabel(text: string): string;
  /** Returns `expression` as text that compares like the result of `quoteLabel`. */
  castToText(expression: string): string;
  /** Whether timestamp literals take a UTC offset. */
  hasOffsets: boolean;
}

function quoteText(quoteCharacter: string, text: string, escapedQuote = quoteCharacter + quoteCharacter): string {
  if (/[\0\p{Cs}]/u.test(text))
    throw new InputError('sql-invalid-label', 'SQL cannot represent the label {label}. Use another format.', {
      label: text,
    });
  return quoteCharacter + text.replaceAll(quoteCharacter, escapedQuote) + quoteCharacter;
}

const quoteWithBackticks = (name: string) => quoteText('`', name);

/** Spark substitutes variables inside backticks, and has no escape for them there. */
function quoteSparkIdentifier(name: string): string {
  if (name.includes('${'))
    throw new InputError('sql-variable-in-name', 'Spark would substitute a variable in the name {name}. Rename it.', {
      name,
    });
  return quoteWithBackticks(name);
}

const quoteStandardString = (text: string) => quoteText("'", text);
const quoteMySqlString = (text: string) => quoteText("'", text.replaceAll('\\', '\\\\'));
/** Spark substitutes ${variables} even inside string literals. */
const quoteSparkString = (text: string) =>
  quoteText("'", text.replaceAll('\\', '\\\\').replaceAll('${', '$\\{'), "\\'");

export const DIALECTS: Record<NonNullable<WriteOptions['sqlDialect']>, Dialect> = {
  standard: {
    quoteIdentifier: (name) => quoteText('"', name),
    quoteString: quoteStandardString,
    quoteLabel: quoteStandardString,
    castToText: (expression) => `CAST(${expression} AS VARCHAR)`,
    hasOffsets: true,
  },
  // The default collations ignore letter case and accents.
  mysql: {
    quoteIdentifier: quoteWithBackticks,
    quoteString: quoteMySqlString,
    quoteLabel: (text) => `_utf8mb4${quoteMySqlString(text)} COLLATE utf8mb4_bin`,
    castToText: (expression) => `CONVERT(${expression} USING utf8mb4) COLLATE utf8mb4_bin`,
    hasOffsets: false,
  },
  spark: {
    quoteIdentifier: quoteSparkIdentifier,
    quoteString: quoteSparkString,
    quoteLabel: quoteSparkString,
    castToText: (expression) => `CAST(${expression} AS STRING)`,
    hasOffsets: true,
  },
};
