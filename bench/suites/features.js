// Each feature through the command at three sizes, and through the library, the page and Python at the usual size.
// RULESCOPE_FEATURES, a regular expression, selects the features by name.
import { mkdtempDisposableSync } from 'node:fs';
import { join } from 'node:path';
import { launchBrowser } from '../../test/support/browser.js';
import { getCustomersPath, getOrdersPath, getTaxonomyPath } from '../feature-inputs.js';
import { cacheDirectory, printTable, timeCall, timeRulescope } from '../harness.js';
import { timeTask } from './page.js';
import { runPythonScript } from './python.js';

const rulescope = await import('../../dist/node.js');

const SIZES = {
  small: { customers: 1000, orders: 5000, rules: 500 },
  usual: { customers: 20_000, orders: 100_000, rules: 10_000 },
  large: { customers: 200_000, orders: 1_000_000, rules: 100_000 },
};
const MIN_THREADED_SECONDS = 1;
const THREADED_COMMANDS = ['analyze', 'intervals', 'fit', 'contrast', 'mine'];
const ORDER_COLUMNS = { id: 'order', item: 'product' };
/** The title of the page's question for each command. */
const QUESTIONS = { analyze: /^What goes together/, contrast: /^What differs/, fit: /^Predict/ };

/** `model` has the options of the `fit` that precedes the command, and `output` is a file name. */
function listFeatures(taxonomy) {
  const onTable = (name, command, fields) => ({ name, command, input: 'customers', ...fields });
  const onOrders = (name, command, { options, ...fields } = {}) => ({
    ...{ name, command, input: 'orders', ...fields },
    options: { ...ORDER_COLUMNS, ...options },
  });
  const [churned, tier, spend] = ['churned', 'tier', 'spend'].map((target) => ({ target }));
  return [
    onOrders('analyze, baskets', 'analyze'),
    onTable('analyze, table', 'analyze'),
    onTable('analyze, class', 'analyze', { options: churned }),
    onTable('intervals, 6 classes', 'intervals', { options: tier }),
    onTable('intervals, number', 'intervals', { options: spend }),
    onTable('fit, class', 'fit', { options: churned }),
    onTable('fit, number', 'fit', { options: spend }),
    onOrders('fit, next item', 'fit'),
    onTable('predict, class', 'predict', { model: churned, output: 'predictions.csv' }),
    onTable('predict, number', 'predict', { model: spend, output: 'predictions.csv' }),
    onOrders('predict, next item', 'predict', { model: ORDER_COLUMNS, output: 'predictions.csv' }),
    onTable('evaluate, class', 'evaluate', { model: churned }),
    onOrders('evaluate, next item', 'evaluate', { model: ORDER_COLUMNS }),
    onTable('contrast, groups', 'contrast', { options: { group: 'c0' } }),
    onOrders('contrast, periods', 'contrast', { options: { group: 'quarter(date)' } }),
    onOrders('mine --filter', 'mine', { options: { filter: 'quantity>1' } }),
    onOrders('mine --derive', 'mine', { options: { derive: 'weekday(date)' } }),
    onOrders('mine --weight', 'mine', { options: { weight: 'repeats' } }),
    onOrders('mine --value', 'mine', { options: { value: 'quantity*price', by: 'value', top: 20 } }),
    onOrders('mine --taxonomy', 'mine', { options: { taxonomy } }),
    { name: 'rules to Arrow', command: 'select', input: 'rules', output: 'rules.arrow' },
    { name: 'rules to xlsx', command: 'select', input: 'rules', output: 'rules.xlsx' },
  ];
}

const toFlags = (options) => Object.entries(options).map(([name, value]) => `--${name}=${value}`);
const getInputPath = (input, size) => (input === 'orders' ? getOrdersPath : getCustomersPath)(size[input]);

/** Returns the paths that `feature` reads and writes at `size`. A model is fitted at the usual size. */
async function prepareFiles({ input, model, output }, size, directory) {
  const rules = join(directory, 'input.jsonl');
  const paths = { ...(output && { output: join(directory, output) }) };
  if (input === 'rules') {
    const flags = toFlags({ ...ORDER_COLUMNS, 'min-count': 3, 'min-confidence': 0, 'max-length': 3, top: size.rules });
    timeRulescope(['mine', await getOrdersPath(SIZES.usual.orders), ...flags, '-o', rules], { runs: 1 });
    return { ...paths, rules };
  }
  if (model && size === SIZES.small)
    timeRulescope(['fit', await getInputPath(input, SIZES.usual), ...toFlags(model), '-o', rules], { runs: 1 });
  return { ...paths, data: await getInputPath(input, size), ...(model && { rules }) };
}

function timeCommand({ command, options }, { rules, data, output }, moreOptions) {
  const flags = toFlags({ ...options, ...(output && { output }), ...moreOptions });
  return timeRulescope([command, ...[rules, data].filter(Boolean), ...flags], { runs: 3, maxTotalSeconds: 0.3 })
    .seconds;
}

async function callLibrary({ command, options }, { rules, data, output }) {
  const inputs = rules ? [await rulescope.read(rules)] : [];
  if (data) inputs.push((readOptions) => rulescope.read(data, readOptions));
  const result = await rulescope[command](...inputs, options ?? {});
  if (output) await (command === 'predict' ? rulescope.writePredictions : rulescope.writeRules)(result, output);
}

async function timePage(browser, { command, options }, { data }) {
  const question = command === 'analyze' && options?.target ? /^What explains/ : QUESTIONS[command];
  if (!question) return undefined;
  const { page, readMilliseconds, taskMilliseconds } = await timeTask(browser, data, question, toFlags({ ...options }));
  await page.close();
  return (readMilliseconds + taskMilliseconds) / 1000;
}

function timePython({ command, options }, paths) {
  const job = { command, options: { ...options }, ...paths };
  return Number(runPythonScript('python-features.py', [JSON.stringify(job)]));
}

async function timeFeature(browser, feature, directory) {
  const small = timeCommand(feature, await prepareFiles(feature, SIZES.small, directory));
  const paths = await prepareFiles(feature, SIZES.usual, directory);
  const usual = timeCommand(feature, paths);
  const interfaceTimes = {
    library: (await timeCall(() => callLibrary(feature, paths), { runs: 1, warmUps: 0 })).seconds,
    page: await timePage(browser, feature, paths),
    Python: timePython(feature, paths),
  };
  const largePaths = await prepareFiles(feature, SIZES.large, directory);
  const large = timeCommand(feature, largePaths);
  const isThreaded = large > MIN_THREADED_SECONDS && THREADED_COMMANDS.includes(feature.command);
  return {
    ...{ feature: feature.name, small, usual, large, 'large / usual': large / usual, ...interfaceTimes },
    'speedup of threads, large': isThreaded ? timeCommand(feature, largePaths, { threads: 1 }) / large : undefined,
  };
}

export async function runSuite() {
  const pattern = new RegExp(process.env.RULESCOPE_FEATURES ?? '');
  const features = listFeatures(await getTaxonomyPath()).filter(({ name }) => pattern.test(name));
  using directory = mkdtempDisposableSync(join(cacheDirectory, 'features-'));
  await using browser = await launchBrowser();
  const rows = [];
  for (const feature of features) rows.push(await timeFeature(browser, feature, directory.path));
  const formatSizes = (input) =>
    Object.values(SIZES)
      .map((size) => size[input].toLocaleString('en'))
      .join(' / ');
  printTable(
    `Seconds from a file, or in Python a frame, to the result. The sizes are ${formatSizes('customers')} rows of 23 ` +
      `columns, ${formatSizes('orders')} order lines, and ${formatSizes('rules')} rules`,
    rows,
  );
}
