import { createDiagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { parseNumber } from '../../core/parse-number.js';
import { checkLimit } from '../../data/limits.js';
import type { Cell, Records } from '../inference/records.js';
import type { ReadOptions } from '../options.js';
import { createLocation, prefixDiagnostic, primeGenerator } from '../source.js';
import { readLines, type TextFile } from '../text.js';

interface Attribute {
  name: string;
  isNumeric: boolean;
  /** The declared values of a nominal attribute. */
  values?: ReadonlySet<string>;
  /** The value of the attribute where a sparse row omits it: 0, or the first declared value. */
  defaultValue: Cell;
}

const QUOTED = String.raw`'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"`;
const TOKEN = new RegExp(String.raw`${QUOTED}|%.*|[{}]|[^\s,{}%]+`, 'g');
const ESCAPES = new Map(Object.entries({ n: '\n', r: '\r', t: '\t' }));

function tokenizeLine(line: string): string[] {
  const tokens: string[] = line.match(TOKEN) ?? [];
  if (tokens.at(-1)?.startsWith('%')) tokens.pop();
  return tokens;
}

function unquoteToken(token: string): string {
  if (token[0] !== "'" && token[0] !== '"') return token;
  if (token.length < 2 || token.at(-1) !== token[0])
    throw new InputError('arff-unclosed-quote', 'a quote is never closed.');
  return token.slice(1, -1).replace(/\\(.)/g, (_, character) => ESCAPES.get(character) ?? character);
}

function parseAttribute([name, type = '', ...rest]: string[]): Attribute {
  if (type === '{' && rest.pop() === '}') {
    const values = rest.map(unquoteToken);
    return { name: unquoteToken(name), isNumeric: false, values: new Set(values), defaultValue: values[0] ?? '' };
  }
  const isNumeric = /^(?:numeric|real|integer)$/i.test(type);
  if (isNumeric || /^(?:string|date)$/i.test(type))
    return { name: unquoteToken(name), isNumeric, defaultValue: isNumeric ? 0 : '' };
  throw new InputError(
    'arff-invalid-attribute',
    '@attribute needs a name, then numeric, string, date or a list of values in braces.',
  );
}

function parseCell(token: string, { name, isNumeric, values }: Attribute): Cell {
  if (token === '?') return '';
  const text = unquoteToken(token);
  if (values && !values.has(text))
    throw new InputError('arff-undeclared-value', 'the attribute {name} has the undeclared value {text}.', {
      name,
      text,
    });
  if (!isNumeric) return text;
  const value = parseNumber(text, '.');
  if (value !== undefined && Number.isFinite(value)) return value;
  throw new InputError('arff-invalid-number', 'the numeric attribute {name} has the value {text}.', { name, text });
}

/** Parses the tokens of a sparse row, such as `{0 1, 3 large}`. */
function parseSparseCells(tokens: string[], attributes: readonly Attribute[]): [column: number, cell: Cell][] {
  if (tokens.at(-1) !== '}' || tokens.length % 2 === 1)
    throw new InputError('arff-invalid-sparse-row', 'a sparse row must be pairs of index and value in braces.');
  return Array.from({ length: tokens.length / 2 - 1 }, (_, pairIndex) => {
    const [index, token] = tokens.slice(2 * pairIndex + 1, 2 * pairIndex + 3);
    const attribute = /^\d+$/.test(index) ? attributes[Number(index)] : undefined;
    if (!attribute)
      throw new InputError('arff-invalid-index', 'there is no attribute with the index {index}.', { index });
    return [Number(index), parseCell(token, attribute)];
  });
}

function parseRow(tokens: string[], attributes: readonly Attribute[]): Cell[] {
  if (tokens[0] === '{') {
    const row = attributes.map(({ defaultValue }) => defaultValue);
    for (const [column, cell] of parseSparseCells(tokens, attributes)) row[column] = cell;
    return row;
  }
  if (tokens.length !== attributes.length) {
    throw new InputError('arff-row-length', 'the row has {valueCount|value} for {attributeCount|attribute}.', {
      valueCount: tokens.length,
      attributeCount: attributes.length,
    });
  }
  return tokens.map((token, column) => parseCell(token, attributes[column]));
}

const isPresent = (cell: Cell) => (typeof cell === 'number' ? cell > 0 : /^(?:1|t|true)$/i.test(cell));

/** Returns the names of the attributes present in a row, without expanding a sparse row. */
function parseBasket(tokens: string[], attributes: readonly Attribute[]): Cell[] {
  const cells = tokens[0] === '{' ? parseSparseCells(tokens, attributes) : [...parseRow(tokens, attributes).entries()];
  return cells.filter(([, cell]) => isPresent(cell)).map(([column]) => attributes[column].name);
}

/** A sparse file with more numeric attributes than this, such as word counts of documents, is read as baskets. */
const MAX_SPARSE_COLUMNS = 200;
const MAX_BATCH_CELLS = 1_000_000;

/** Whether sparse rows with these `attributes` are baskets, and no option requires columns. */
function isBasketSchema(attributes: readonly Attribute[], options: ReadOptions): boolean {
  const { shape, target, id, item, ignoreColumns, keepColumns, categorical, missing } = options;
  if ([target, id, item, ignoreColumns, keepColumns, categorical, missing].some(Boolean)) return false;
  const isFlag = ({ values = new Set() }: Attribute) => /^(?:0,1|f,t|false,true)$/i.test([...values].join());
  if (shape === 'onehot' || (shape === undefined && attributes.length > MAX_SPARSE_COLUMNS))
    return attributes.every((attribute) => attribute.isNumeric || isFlag(attribute));
  return shape === undefined && attributes.every(isFlag);
}

/** Reads Weka's ARFF format, dense or sparse. */
export async function readArffRecords(text: TextFile, options: ReadOptions): Promise<Records<Cell>> {
  const attributes: Attribute[] = [];
  let state: 'header' | 'data' | 'dense' | 'sparse' | 'baskets' = 'header';

  function parseLine(tokens: string[]): Cell[] | undefined {
    if (state === 'header') {
      const keyword = tokens[0].toLowerCase();
      if (keyword === '@attribute') checkLimit('columns', attributes.push(parseAttribute(tokens.slice(1))));
      else if (keyword === '@data') state = 'data';
      else if (keyword !== '@relation')
        throw new InputError('arff-invalid-header', 'only @relation and @attribute may precede @data.');
      return undefined;
    }
    if (tokens.length > 3 && tokens.at(-3) === '{' && tokens.at(-1) === '}' && Number(tokens.splice(-3)[1]) !== 1) {
      throw new InputError('arff-weighted-row', 'the row has a weight other than 1, which is not supported.');
    }
    if (state === 'data') {
      state = tokens[0] !== '{' ? 'dense' : isBasketSchema(attributes, options) ? 'baskets' : 'sparse';
      const hasAmounts = state === 'baskets' && attributes.some(({ isNumeric }) => isNumeric);
      if (hasAmounts)
        text.notes.push(
          createDiagnostic(
            'arff-amounts-as-items',
            'Treated any value above 0 as present. Use {@shape=table} to keep the values.',
          ),
        );
    }
    return (state === 'baskets' ? parseBasket : parseRow)(tokens, attributes);
  }

  async function* readRows(): AsyncGenerator<Cell[][]> {
    let lineNumber = 0;
    let isParsing = false;
    try {
      for await (const lines of readLines(text)) {
        let rows: Cell[][] = [];
        isParsing = true;
        for (const line of lines) {
          lineNumber++;
          const tokens = tokenizeLine(line);
          const row = tokens.length > 0 ? parseLine(tokens) : undefined;
          if (row && rows.push(row) * row.length > MAX_BATCH_CELLS) {
            yield rows;
            rows = [];
          }
        }
        isParsing = false;
        if (rows.length > 0) yield rows;
      }
    } catch (error) {
      // Errors from decoding a chunk belong to no line.
      if (!isParsing || !(error instanceof InputError)) throw error;
      throw new InputError(prefixDiagnostic(error, 'location', createLocation('Line', lineNumber)));
    }
  }

  const batches = await primeGenerator(readRows());
  const columns = {
    names: attributes.map(({ name }) => name),
    nominal: attributes.map(({ isNumeric }) => !isNumeric),
    hasMissingMarker: true,
  };
  const shapes: Record<string, Partial<Records>> = {
    baskets: { declaredLayout: 'baskets' },
    sparse: { ...columns, declaredLayout: 'sparse' },
  };
  return { ...(shapes[state] ?? columns), name: text.name, format: 'arff', notes: text.notes, batches };
}
