import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

const SOURCE_DIRECTORY = 'src/kernels/assembly';
const OUTPUT_DIRECTORY = 'src/kernels/compiled';
const FLAGS =
  '-O3 --disableWarning --runtime stub --noAssert --use abort= --enable simd --uncheckedBehavior always'.split(' ');

/** Kernels write AssemblyScript's decorators inside comments, so that they stay TypeScript to the linter. */
function readFile(name) {
  return existsSync(name) ? readFileSync(name, 'utf8').replace(/\/\* (@\w+) \*\//g, '$1') : null;
}

async function compileKernel(source) {
  const { default: asc } = await import('assemblyscript/asc');
  let binary;
  const writeFile = (_name, contents) => {
    binary = contents;
  };
  const { error, stderr } = await asc.main([source, '--outFile', 'kernel.wasm', ...FLAGS], { readFile, writeFile });
  if (error) throw new Error(stderr.toString());
  return Buffer.from(binary);
}

/** Files in subdirectories are modules that the top-level kernels import. */
const isSharedModule = (name) => dirname(name) !== '.';

/** Compiles each out-of-date kernel to a module that exports its WebAssembly as base64. */
export async function compileKernels() {
  mkdirSync(OUTPUT_DIRECTORY, { recursive: true });
  const getModifiedTime = (name) => statSync(`${SOURCE_DIRECTORY}/${name}`).mtimeMs;
  const sharedModifiedTime = Math.max(
    ...readdirSync(SOURCE_DIRECTORY, { recursive: true }).filter(isSharedModule).map(getModifiedTime),
  );
  for (const name of readdirSync(SOURCE_DIRECTORY).filter((entry) => entry.endsWith('.ts'))) {
    const [source, target] = [`${SOURCE_DIRECTORY}/${name}`, `${OUTPUT_DIRECTORY}/${name}`];
    if (existsSync(target) && statSync(target).mtimeMs > Math.max(getModifiedTime(name), sharedModifiedTime)) continue;
    writeFileSync(target, `export const wasm: string = '${(await compileKernel(source)).toString('base64')}';\n`);
  }
}
