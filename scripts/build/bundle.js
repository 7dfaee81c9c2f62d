import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { build } from 'rolldown';
import { collectNotices } from './notices.js';

const { dependencies, version } = JSON.parse(readFileSync('package.json', 'utf8'));

// `dependencies` are large and load on demand. The small libraries on the start-up path are bundled.
const isDependency = (id) => Object.keys(dependencies).some((name) => id === name || id.startsWith(`${name}/`));

/** Bundles with the settings that every output shares. */
export const bundle = (options) =>
  build({
    transform: { target: 'node26', define: { RULESCOPE_VERSION: JSON.stringify(version) } },
    // A module that one entry point imports dynamically may be a static import of another.
    checks: { ineffectiveDynamicImport: false },
    ...options,
    plugins: [collectNotices, ...(options.plugins ?? [])],
  });

const isScript = (name) => /\.c?js$/.test(name);

/**
 * The roots of the code that nearly every run loads. Each chunk holds their static imports that no earlier one does.
 * Automatic splitting would divide this code into more than 50 files, whose loading is a tenth of a small run.
 */
const START_UP_CHUNKS = [
  [null, /src.cli.bin\.ts$/],
  ['main', /src.cli.main\.ts$/],
  ['catalogue', /src.cli.commands.measures\.ts$/],
  ['common', /src.(?:cli.commands.mine|cli.format.listing|io.rules.detect-rules)\.ts$/],
];

/** V8 scans ASCII source without comments faster. Names and line breaks are kept for stack traces. */
const FAST_SOURCE = {
  comments: false,
  minify: { compress: false, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
};

/** Returns the start-up chunk of the module `id`, or null if the bundler chooses its chunk. */
function getStartUpChunkName(id, context) {
  const dependents = new Set([id]);
  for (const dependent of dependents)
    for (const importer of context.getModuleInfo(dependent)?.importers ?? []) dependents.add(importer);
  return START_UP_CHUNKS.find(([, roots]) => dependents.values().some((path) => roots.test(path)))?.[0] ?? null;
}

/**
 * All files are written to one directory, so that code resolves its siblings from `import.meta.url`. The command and
 * the workers are CommonJS, which Node loads faster than ES modules.
 */
export async function bundleNode() {
  mkdirSync('dist', { recursive: true });
  for (const name of readdirSync('dist').filter(isScript)) rmSync(`dist/${name}`);
  const shared = { platform: 'node', external: isDependency };
  await bundle({
    ...shared,
    input: { node: 'src/node/index.ts' },
    // The library's static imports form one file, not 90.
    output: { dir: 'dist', ...FAST_SOURCE, codeSplitting: { groups: [{ name: 'library', tags: ['$initial'] }] } },
  });
  const output = { dir: 'dist', format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: '[name]-[hash].cjs' };
  await bundle({ ...shared, input: { worker: 'src/node/worker.ts' }, output });
  await bundle({
    ...shared,
    input: { cli: 'src/cli/bin.ts' },
    preserveEntrySignatures: 'allow-extension',
    output: {
      ...output,
      ...FAST_SOURCE,
      codeSplitting: {
        includeDependenciesRecursively: false,
        groups: [{ debugName: 'start-up', name: getStartUpChunkName }],
      },
    },
  });
  chmodSync('dist/cli.cjs', 0o755);
  // Spark ships this one file to its executors, so it imports no other.
  await bundle({
    input: 'src/spark/worker.ts',
    platform: 'node',
    output: { file: 'dist/spark-worker.mjs', codeSplitting: false },
  });
}

export const bundleBrowser = () =>
  bundle({ input: 'src/index.ts', platform: 'browser', external: isDependency, output: { dir: 'dist/browser' } });
