import { InputError } from '../../core/errors.js';
import type { Condition } from '../../data/condition.js';
import { affectsCounts } from '../../data/reading.js';
import type { RuleSetInfo } from '../../rules/rule-set.js';
import { areValidSteps, isString, isValidArray, isValidReading } from './header-checks.js';
import { isExtendedCondition, LABEL_STYLES, type LabelStyle } from './labels.js';
import { isValidModel, restoreNumbers } from './model-header.js';

/** The latest version of all rule file formats. It increases only when an older reader would misread a newer file. */
export const FORMAT_VERSION = 3;

/** Returns the lowest format version whose readers understand rules with these `conditions` and `info`. */
export function chooseFormatVersion(conditions: readonly Condition[], info: FileHeader['info']): number {
  if (info.reading && affectsCounts(info.reading)) return 2;
  return info.numericTarget || info.steps || info.model || conditions.some(isExtendedCondition) ? 2 : 1;
}

/** The metadata of a file that Rulescope writes. Every format embeds it as JSON. */
export interface FileHeader {
  /** The format version. */
  rulescope: number;
  content: 'rules' | 'itemsets';
  /** The number of rules or itemsets written. */
  size: number;
  n: number;
  labels: LabelStyle;
  /** The names of the columns that cannot be computed from the four counts. */
  extras: string[];
  /** In CSV and JSON Lines, the cell of the rows that do not hold the header. */
  tag?: string;
  /** Marks a model without rules, whose one row only holds the header. */
  placeholder?: true;
  /** Notes are stored as rendered strings. */
  info: Omit<RuleSetInfo, 'load' | 'diagnostics'>;
}

/** Returns the column name of an extra value whose `name` collides with a count or a measure. */
export const getExtraColumnName = (name: string): string => `extra_${name}`;

const isCount = (value: unknown) => Number.isSafeInteger(value) && (value as number) >= 0;

function isValidNumericTarget({ target, numericTarget }: FileHeader['info']): boolean {
  if (numericTarget === undefined) return true;
  return (
    isString(target) &&
    ['high', 'low'].includes(numericTarget?.direction) &&
    Number.isFinite(Number(numericTarget.mean))
  );
}

function isValidHeader({ content, size, n, labels, extras, info }: FileHeader): boolean {
  return (
    content === 'rules' &&
    isCount(size) &&
    isCount(n) &&
    LABEL_STYLES.includes(labels) &&
    isValidArray(extras, isString) &&
    ['association', 'interval'].includes(info?.kind) &&
    typeof info.complete === 'boolean' &&
    isValidArray(info.notes, isString) &&
    isString(info.target ?? '') &&
    isValidNumericTarget(info) &&
    areValidSteps(info.steps) &&
    isValidReading(info.reading) &&
    (info.model === undefined || isValidModel(restoreNumbers(info.model), info)) &&
    isValidArray(info.attributes ?? [], isString) &&
    typeof (info.thresholds ?? {}) === 'object' &&
    Array.isArray(info.logSearchSpace ?? [])
  );
}

/** Validates a file header, passed as JSON text or already parsed. Throws InputError if it is invalid. */
export function parseHeader(json: unknown): FileHeader {
  const createCorruptHeaderError = () =>
    new InputError('corrupt-rule-header', 'The Rulescope header is corrupt or truncated. Write the file again.');
  let header: FileHeader;
  try {
    header = { ...(typeof json === 'string' ? JSON.parse(json) : json) };
  } catch {
    throw createCorruptHeaderError();
  }
  if (!isCount(header.rulescope) || header.rulescope === 0) throw createCorruptHeaderError();
  if (header.rulescope > FORMAT_VERSION) {
    throw new InputError(
      'rule-file-version',
      'The file has format version {version}, and this Rulescope reads up to {maxVersion}. Update Rulescope.',
      { version: header.rulescope, maxVersion: FORMAT_VERSION },
    );
  }
  if (header.content === 'itemsets') {
    throw new InputError(
      'itemset-file',
      'The file holds itemsets, not data or rules. Use the data that they were mined from.',
    );
  }
  if (['contrast', 'predictions'].includes(header.content)) {
    const template = 'The file holds a contrast or predictions, not rules. To read it as data, add {@shape=table}.';
    throw new InputError('result-file', template);
  }
  if (!isValidHeader(header)) throw createCorruptHeaderError();
  // Infinities are stored as strings, since JSON lacks them.
  const logSearchSpace = header.info.logSearchSpace?.map((value) =>
    typeof value === 'object' ? Number.NaN : Number(value),
  );
  // The JSON reader returns integers of 16 or more digits as strings.
  const numericTarget = header.info.numericTarget && {
    ...header.info.numericTarget,
    mean: Number(header.info.numericTarget.mean),
  };
  const { model, metrics } = header.info;
  return {
    ...header,
    info: {
      ...header.info,
      ...restoreNumbers({ ...(model && { model }), ...(metrics && { metrics }) }),
      ...(logSearchSpace && { logSearchSpace }),
      ...(numericTarget && { numericTarget }),
    },
  };
}
