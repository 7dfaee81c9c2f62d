import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.js';
import { decompressGzip } from '../../src/io/gzip.js';
import { inflateMembers as inflateInBrowser } from '../../src/io/inflate.js';
import { readSource } from '../../src/io/read.js';
import { sourceOf } from '../../src/io/source.js';
import { inflateMembers as inflateOnNode } from '../../src/node/inflate.js';
import { collectBytes } from './rules/support.js';

const TWO_MEMBERS = readFileSync(new URL('../fixtures/containers/two-members.csv.gz', import.meta.url));

test('a file of two members gives the baskets of both', async () => {
  expect((await readSource(sourceOf('two-members.csv.gz', TWO_MEMBERS))).size).toBe(4);
});

describe.each([
  ['Node', inflateOnNode],
  ['a browser', inflateInBrowser],
])('on %s', (_runtime, inflate) => {
  /** Decompresses `bytes`, delivered in chunks of `chunkSize` that all reuse one buffer. */
  function decompressBytes(bytes, chunkSize = 65_536) {
    async function* readChunks() {
      const buffer = Buffer.alloc(chunkSize);
      for (let start = 0; start < bytes.length; start += chunkSize)
        yield buffer.subarray(0, bytes.copy(buffer, 0, start));
    }
    return collectBytes(decompressGzip({ name: 'data.gz', chunks: readChunks() }, inflate).chunks);
  }

  test('any members decompress to their concatenation, at any chunk size and compression level', () => {
    const member = fc.tuple(fc.uint8Array({ maxLength: 300 }), fc.constantFrom(0, 1, 9));
    const members = fc.array(member, { minLength: 1, maxLength: 5 });
    return fc.assert(
      fc.asyncProperty(members, fc.integer({ min: 1, max: 90 }), async (parts, chunkSize) => {
        const bytes = Buffer.concat(parts.map(([content, level]) => gzipSync(content, { level })));
        expect(await decompressBytes(bytes, chunkSize)).toEqual(Buffer.concat(parts.map(([content]) => content)));
      }),
      { seed: 3, numRuns: 150 },
    );
  });

  test.each([0, 6])('members of many chunks decompress at level %i', async (level) => {
    const content = Buffer.from(Array.from({ length: 150_000 }, (_, index) => (index * index) % 99_991).join('\n'));
    const member = gzipSync(content, { level });
    const actual = await decompressBytes(Buffer.concat([member, member]), 50_001);
    expect(actual.equals(Buffer.concat([content, content]))).toBe(true);
  });

  test('truncation anywhere but between members is an error', async () => {
    const memberBoundary = TWO_MEMBERS.indexOf(Buffer.from([0x1f, 0x8b]), 1);
    for (let length = 0; length < TWO_MEMBERS.length; length++) {
      if (length === memberBoundary) continue;
      await expect(decompressBytes(TWO_MEMBERS.subarray(0, length)), `${length} bytes`).rejects.toThrow(InputError);
    }
  });

  test('a changed byte in the data or the trailer of either member is an error', async () => {
    // The output does not depend on the gzip header, or on NLEN, the redundant complement of a stored block's length.
    const [headerLength, nlenOffsets] = [10, [13, 14]];
    // Level 0 stores the text verbatim, so only the CRC-32 can detect a change in it.
    const member = gzipSync('oat,rye\nfig\n', { level: 0 });
    for (let offset = 0; offset < 2 * member.length; offset++) {
      if (offset % member.length < headerLength || nlenOffsets.includes(offset % member.length)) continue;
      const bytes = Buffer.concat([member, member]);
      bytes[offset] ^= 1;
      await expect(decompressBytes(bytes), `offset ${offset}`).rejects.toMatchObject({ code: 'corrupt-gzip' });
    }
  });

  test('a member after zero padding is an error, and is not dropped', async () => {
    const member = gzipSync('oat,rye\n');
    await expect(decompressBytes(Buffer.concat([member, Buffer.alloc(4), member]))).rejects.toMatchObject({
      code: 'corrupt-gzip',
    });
  });
});
