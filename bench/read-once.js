// node bench/read-once.js FILE [BUILD_DIRECTORY]   Reads FILE in a new process and prints the time and the load report.
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const [path, buildDirectory = resolve(import.meta.dirname, '..')] = process.argv.slice(2);
const { read } = await import(pathToFileURL(resolve(buildDirectory, 'dist/node.js')));

const startTime = performance.now();
const { load, items } = await read(path);
console.log(JSON.stringify({ seconds: (performance.now() - startTime) / 1000, ...load, entries: items?.length }));
