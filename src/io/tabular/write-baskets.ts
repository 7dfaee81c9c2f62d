import { type RunOptions, reportProgress } from '../../core/run.js';
import type { QuestGenerator } from '../../data/synthetic/quest-generator.js';
import { writeInteger } from '../write-number.js';

const CHUNK_BYTES = 2 ** 18;
const MAX_BYTES_PER_ITEM = 11;
const LINE_FEED = 10;

/** Yields the baskets of `generator`, one per line, in chunks. Items are integers, so they need no quoting. */
export async function* encodeGeneratedBaskets(
  generator: QuestGenerator,
  separator: ' ' | ',',
  runOptions: RunOptions,
): AsyncIterable<Uint8Array> {
  const basket = new Int32Array(generator.maxBasketSize);
  const total = generator.settings.transactions;
  const separatorByte = separator.charCodeAt(0);
  const bytes = new Uint8Array(CHUNK_BYTES + MAX_BYTES_PER_ITEM * basket.length);
  let basketCount = 0;
  const encodeNextChunk = (): Uint8Array => {
    let length = 0;
    for (; basketCount < total && length < CHUNK_BYTES; basketCount++) {
      for (let index = 0, size = generator.writeNextBasket(basket); index < size; index++) {
        length = writeInteger(bytes, length, basket[index]);
        bytes[length++] = separatorByte;
      }
      bytes[length - 1] = LINE_FEED;
    }
    return bytes.slice(0, length);
  };
  while (basketCount < total) {
    yield encodeNextChunk();
    await reportProgress(runOptions, 'Generating', basketCount, total);
  }
}
