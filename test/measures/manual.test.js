import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { allMeasures, paperMeasures } from '../../src/measures/catalogue.js';
import { root } from '../support/cli.js';

const MARKER = '<!-- The rest comes from src/measures. Rewrite it with: npx vitest run test/measures/manual -u -->';

const formatList = (measures) => measures.map(({ id, formula }) => `- \`${id}\`: \`${formula}\``).join('\n');

test('docs/measures.md matches the measure records', async () => {
  const path = join(root, 'docs/measures.md');
  const sections = [
    readFileSync(path, 'utf8').split(MARKER)[0] + MARKER,
    "## The paper's measures",
    formatList(paperMeasures),
    '## The other measures',
    formatList(allMeasures.slice(paperMeasures.length)),
  ];
  await expect(`${sections.join('\n\n')}\n`).toMatchFileSnapshot(path);
});
