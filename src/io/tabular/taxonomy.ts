import { InputError } from '../../core/errors.js';
import type { TaxonomyEdge } from '../../data/steps/options.js';
import { concatBytes, peekChunks, type Source } from '../source.js';
import { detectBomEncoding, openText } from '../text.js';
import { readDelimitedRecords } from './delimited.js';

/**
 * Reads delimited rows in which each cell is the parent of the one before it. A header needs no detection, since its
 * names are not items of the data.
 */
export async function readTaxonomy(source: Source, encoding = 'utf-8'): Promise<TaxonomyEdge[]> {
  const { head, chunks } = await peekChunks(source.chunks, concatBytes);
  const text = await openText({ ...source, chunks }, detectBomEncoding(head) ?? encoding);
  const edges = new Map<string, TaxonomyEdge>();
  for await (const rows of readDelimitedRecords(text).batches) {
    for (const row of rows) {
      const names = row.map((cell) => cell.trim()).filter((name) => name !== '');
      for (const [index, parent] of names.slice(1).entries())
        edges.set(`${names[index]}\0${parent}`, [names[index], parent]);
    }
  }
  if (edges.size > 0) return [...edges.values()];
  throw new InputError(
    'empty-taxonomy',
    'The file of {@taxonomy} has no row with an item and its parent, such as "milk,dairy".',
  );
}
