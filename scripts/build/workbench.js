import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { bundle } from './bundle.js';

const SOURCE_DIRECTORY = 'src/workbench';
/** The files of examples/ that the welcome screen offers. */
const EXAMPLES = ['iris.csv', 'mushroom.csv', 'wine.csv'];

const listFiles = (directory, extension) =>
  readdirSync(directory)
    .filter((name) => name.endsWith(extension))
    .sort();

async function bundleScript(input) {
  const { output } = await bundle({
    input: `${SOURCE_DIRECTORY}/${input}`,
    platform: 'browser',
    write: false,
    output: { format: 'iife', minify: true, codeSplitting: false },
  });
  // Either sequence would change where the HTML parser ends the script element.
  return output[0].code.replace(/<(?=\/script|!--)/gi, '\\x3c');
}

const formatCspHash = (text) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

const embedExample = (name) =>
  `<script type="text/plain" id="${name}">${gzipSync(readFileSync(`examples/${name}`)).toString('base64')}</script>`;

/**
 * Builds the page as one file. Its Content Security Policy allows only the embedded scripts and styles, and no
 * requests.
 */
export async function buildWorkbench() {
  const [page, engine] = await Promise.all([bundleScript('main.tsx'), bundleScript('engine/worker.ts')]);
  const style = listFiles(`${SOURCE_DIRECTORY}/styles`, '.css')
    .map((name) => readFileSync(`${SOURCE_DIRECTORY}/styles/${name}`, 'utf8').replaceAll('\r\n', '\n'))
    .join('\n');
  const policy = [
    "default-src 'none'",
    `script-src ${formatCspHash(page)} 'wasm-unsafe-eval'`,
    `style-src ${formatCspHash(style)}`,
    'worker-src blob:',
    'img-src blob: data:',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  mkdirSync('dist', { recursive: true });
  writeFileSync(
    'dist/workbench.html',
    `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Rulescope</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<div id="app"></div>
<noscript>This Rulescope page needs JavaScript. Open the file in a web browser. It makes no request.</noscript>
<script type="text/plain" id="report"></script>
${EXAMPLES.map(embedExample).join('\n')}
<script type="text/plain" id="engine">${engine}</script>
<script>${page}</script>
</body>
</html>
`,
  );
}
