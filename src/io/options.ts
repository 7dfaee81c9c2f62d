import { defineIntegerOption, defineStringOption, type OptionSpec, type OptionSpecs } from '../core/options.js';
import type { RunOptions } from '../core/run.js';
import { type ShapeOptions, type ShapeRequest, shapeSpecs } from './inference/shape-options.js';

/** How a file is read. */
export interface InputOptions extends ShapeOptions {
  /** One character, or `tab`, `space`, `comma`, `semicolon` or `pipe`. Default: inferred from the first lines. */
  delimiter?: string;
  /** Such as `windows-1252`. Default: UTF-8, or UTF-16 where a byte-order mark says so. */
  encoding?: string;
  /** A workbook's sheet, by name or by position from 1. Default: the only sheet that holds data. */
  sheet?: string;
  /** The number of transactions, for a rule file that does not state it. */
  rows?: number;
}

export interface ReadOptions extends InputOptions, ShapeRequest, RunOptions {}

const DELIMITER_NAMES = new Map(
  Object.entries({ tab: '\t', '\\t': '\t', space: ' ', comma: ',', semicolon: ';', pipe: '|' }),
);

const delimiterSpec: OptionSpec<string> = {
  help: 'the cell delimiter, such as ; or tab (default: inferred)',
  placeholder: 'CHAR',
  notFor: ['arff', 'json', 'pmml', 'parquet', 'arrow', 'workbook'],
  expects: 'one character other than a quote or a line end, or tab, space, comma, semicolon or pipe',
  parse(value) {
    if (typeof value !== 'string') return undefined;
    return /^[^"\r\n]$/.test(value) ? value : DELIMITER_NAMES.get(value.toLowerCase());
  },
};

const encodingSpec: OptionSpec<string> = {
  help: 'the text encoding, such as windows-1252 (default: UTF-8, or as a byte-order mark says)',
  placeholder: 'NAME',
  notFor: ['parquet', 'arrow', 'workbook'],
  expects: 'the name of an encoding, such as utf-8, utf-16le, windows-1252 or shift_jis',
  parse(value) {
    try {
      return new TextDecoder(String(value)).encoding;
    } catch {
      return undefined;
    }
  },
};

export const inputSpecs: OptionSpecs<InputOptions> = {
  ...shapeSpecs,
  delimiter: delimiterSpec,
  encoding: encodingSpec,
  sheet: {
    ...defineStringOption('the sheet of a workbook, by name or position', 'SHEET'),
    notFor: ['parquet', 'arrow', 'textFile'],
  },
  rows: { ...defineIntegerOption('the number of transactions, for a rule file that lacks it'), notFor: ['dataFile'] },
};
