import assert from 'node:assert/strict';
import { closeSync, openSync, readFileSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { createWorkbook } from '../../test/support/workbook.js';
import { computeMedian, getCachedFile, getDataPath, printTable, projectRoot, timeProcess } from '../harness.js';

const ITEM_COUNT = 50_000;
const BASKET_SIZE = 5;

/** Returns a deterministic generator of uniform numbers in [0, 1). */
function createRandom() {
  let state = 1;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

function generateLinesFile(name, header, count, formatLine) {
  return getCachedFile(name, (path) => {
    const file = openSync(path, 'w');
    writeSync(file, header);
    for (let start = 0; start < count; start += 10_000) {
      writeSync(
        file,
        Array.from({ length: Math.min(10_000, count - start) }, (_, index) => formatLine(start + index)).join(''),
      );
    }
    closeSync(file);
  });
}

/** Maps an entry index to an item, so that every item occurs and none repeats within a basket. */
const getItemId = (entry) => (entry * 7919) % ITEM_COUNT;

/** Returns the path of a long-form file in which each basket's rows are contiguous or scattered, by `order`. */
function generateLongFile(rows, order) {
  const getEntryIndex = (row) => (order === 'sorted' ? row : (row * 3_999_971) % rows);
  const formatLine = (entry) => `T${Math.floor(entry / BASKET_SIZE)},product ${getItemId(entry)}\n`;
  return generateLinesFile(`long-${rows}-${order}.csv`, 'order_id,product\n', rows, (row) =>
    formatLine(getEntryIndex(row)),
  );
}

function generateFimiFile(baskets) {
  const formatLine = (basket) =>
    `${Array.from({ length: 10 }, (_, index) => getItemId(10 * basket + index)).join(' ')}\n`;
  return generateLinesFile(`baskets-${baskets}.dat`, '', baskets, formatLine);
}

function generateLongWorkbook(count) {
  const createRow = (_, entry) => [Math.floor(entry / BASKET_SIZE), getItemId(entry)];
  const createBytes = () =>
    createWorkbook({ name: 'Orders', rows: [['order_id', 'product'], ...Array.from({ length: count }, createRow)] });
  return getCachedFile(`long-${count}.xlsx`, (path) => writeFileSync(path, createBytes()));
}

function createTableGenerator(count) {
  const random = createRandom();
  const names = [...Array.from({ length: 10 }, (_, index) => `x${index + 1}`), 'class'];
  const createRow = () =>
    names.map((name) => (name === 'class' ? 'ab'[Number(random() < 0.5)] : Math.round(random() * 1e7) / 1e4));
  return { names, count, createRow };
}

function generateTableCsv(count) {
  const { names, createRow } = createTableGenerator(count);
  return generateLinesFile(`table-${count}.csv`, `${names}\n`, count, () => `${createRow()}\n`);
}

/** Returns [extension, path] for the same table in every file format. */
async function generateAllFormats(count) {
  const { names, createRow } = createTableGenerator(count);
  const rows = Array.from({ length: count }, createRow);
  const csv = await generateTableCsv(count);
  const attributes = names.map((name) => `@attribute ${name} ${name === 'class' ? '{a,b}' : 'numeric'}\n`).join('');
  const columnData = names.map((name, index) => ({
    name,
    data: rows.map((row) => row[index]),
    type: name === 'class' ? 'STRING' : 'DOUBLE',
  }));
  const contents = {
    'csv.gz': () => gzipSync(readFileSync(csv)),
    tsv: () => readFileSync(csv, 'utf8').replaceAll(',', '\t'),
    arff: () => `@relation table\n${attributes}@data\n${rows.join('\n')}\n`,
    jsonl: () =>
      rows
        .map((row) => `${JSON.stringify(Object.fromEntries(names.map((name, index) => [name, row[index]])))}\n`)
        .join(''),
    parquet: () => new Uint8Array(parquetWriteBuffer({ columnData })),
    xlsx: () => createWorkbook({ name: 'Table', rows: [names, ...rows] }),
  };
  const files = [['csv', csv]];
  for (const [extension, content] of Object.entries(contents)) {
    files.push([
      extension,
      await getCachedFile(`table-${count}.${extension}`, (path) => writeFileSync(path, content())),
    ]);
  }
  return files;
}

/** Times reading `path` with no options, asserts the `expected` load report and returns a table row. */
function benchmarkRead(input, path, expected, runs = 3) {
  const { outputs, seconds, megabytes } = timeProcess(
    process.execPath,
    [join(projectRoot, 'bench/read-once.js'), path],
    {
      runs,
    },
  );
  const results = outputs.map((output) => JSON.parse(output));
  for (const [name, value] of Object.entries(expected)) assert.equal(results[0][name], value, `${name} of ${input}`);
  return {
    input,
    'file MB': statSync(path).size / 1e6,
    'read s': computeMedian(results.map((result) => result.seconds)),
    'process s': seconds,
    'peak MB': Math.round(megabytes),
  };
}

async function benchmarkLongForm() {
  const resultRows = [];
  for (const order of ['sorted', 'scattered']) {
    let smallerFileRow;
    for (const rows of [1_000_000, 10_000_000]) {
      const expected = { shape: 'long', rows: rows / BASKET_SIZE, items: ITEM_COUNT, entries: rows };
      const row = benchmarkRead(
        `${rows / 1e6} million rows, ${order}`,
        await generateLongFile(rows, order),
        expected,
        smallerFileRow ? 1 : 3,
      );
      resultRows.push({
        ...row,
        'ratio to smaller file': smallerFileRow && row['process s'] / smallerFileRow['process s'],
      });
      smallerFileRow = row;
    }
  }
  printTable('Long form with 50,000 items (target: 10 million rows in 15 s and 600 MB)', resultRows);
}

export async function runSuite() {
  printTable('Public files, first read in a process', [
    benchmarkRead('retail.dat', getDataPath('fimi/retail.dat'), { rows: 88_162, items: 16_470 }, 9),
    benchmarkRead('T10I4D100K.dat', getDataPath('fimi/T10I4D100K.dat'), { rows: 100_000, items: 870 }, 9),
    benchmarkRead('groceries.csv', getDataPath('basket/groceries.csv'), { rows: 9835, items: 169 }, 9),
    benchmarkRead('AdultUCI.csv', getDataPath('table/AdultUCI.csv'), { rows: 48_842, columns: 15 }),
    benchmarkRead('supermarket.arff', getDataPath('arff/supermarket.arff'), { rows: 4627, shape: 'onehot' }),
  ]);
  await benchmarkLongForm();
  printTable('Large files', [
    benchmarkRead(
      '10 million baskets of 10 items, FIMI',
      await generateFimiFile(10_000_000),
      { rows: 1e7, items: ITEM_COUNT, entries: 1e8 },
      1,
    ),
    benchmarkRead(
      '1 million rows of 10 numbers and a class, CSV',
      await generateTableCsv(1_000_000),
      { rows: 1e6, columns: 11 },
      1,
    ),
    benchmarkRead(
      '1 million rows of long form, xlsx',
      await generateLongWorkbook(1_000_000),
      { rows: 200_000, items: ITEM_COUNT },
      1,
    ),
  ]);
  const table = { shape: 'table', rows: 100_000, columns: 11 };
  printTable(
    '100,000 rows of 10 numbers and a class',
    (await generateAllFormats(table.rows)).map(([extension, path]) => benchmarkRead(extension, path, table, 1)),
  );
}
