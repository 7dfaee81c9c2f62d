import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

const bundledPackages = new Set();

/** A bundler plugin that records which packages are bundled. */
export const collectNotices = {
  name: 'collect-notices',
  renderChunk(_code, chunk) {
    for (const id of chunk.moduleIds) {
      const directory = id.replaceAll('\\', '/').match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0];
      if (directory) bundledPackages.add(directory);
    }
  },
};

function formatNotice(directory) {
  const { name, version, license } = JSON.parse(readFileSync(`${directory}/package.json`, 'utf8'));
  const file = readdirSync(directory).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version} (${license})\n\n${file ? readFileSync(`${directory}/${file}`, 'utf8').trim() : ''}\n`;
}

export function writeNotices() {
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', [...bundledPackages].sort().map(formatNotice).join('\n-----\n\n'));
}
