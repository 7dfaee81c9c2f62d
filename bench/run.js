// npm run bench [-- SUITE...]   Runs the named files of bench/suites, or all of them, and prints Markdown tables.
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';

const suiteNames = readdirSync(new URL('suites', import.meta.url)).map((file) => file.replace(/\.js$/, ''));
const requestedNames = process.argv.slice(2);
const unknownName = requestedNames.find((name) => !suiteNames.includes(name));
if (unknownName) throw new Error(`SUITE must be one of ${suiteNames.join(', ')}; got "${unknownName}".`);

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}`);
for (const name of requestedNames.length > 0 ? requestedNames : suiteNames) {
  console.log(`\n## ${name}`);
  await (await import(`./suites/${name}.js`)).runSuite();
}
