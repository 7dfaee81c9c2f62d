import { SaxesParser } from 'saxes';
import { InputError } from '../../core/errors.js';
import { CHUNK_BYTES } from '../source.js';
import { detectBomEncoding } from '../text.js';

export type Attributes = Record<string, string | undefined>;

/** Element names are passed without their namespace prefix. */
interface XmlHandlers {
  onOpenTag(name: string, attributes: Attributes): void;
  /** `text` is the content of the `<t>` and `<v>` elements since the last `<c>`, `<is>` or `<si>` opened. */
  onCloseTag?(name: string, text: string): void;
}

export const createCorruptWorkbookError = (): InputError =>
  new InputError('corrupt-workbook', 'The workbook is truncated or corrupt. Save it again, as .xlsx or CSV.');

const getLocalName = (name: string) => name.slice(name.indexOf(':') + 1);

/** Parses one XML part of a workbook, and yields after each chunk. */
export function* parseInChunks(xml: Uint8Array | undefined, { onOpenTag, onCloseTag }: XmlHandlers): Generator<void> {
  if (!xml) throw createCorruptWorkbookError();
  const parser = new SaxesParser({ position: false });
  let [text, isText, isPronunciation] = ['', false, false];
  const appendText = (content: string) => {
    if (isText) text += content;
  };
  parser.on('opentag', (tag) => {
    const name = getLocalName(tag.name);
    if (name === 'c' || name === 'si' || name === 'is') text = '';
    isPronunciation ||= name === 'rPh';
    isText = (name === 'v' || name === 't') && !isPronunciation;
    onOpenTag(name, tag.attributes as Attributes);
  });
  parser.on('text', appendText);
  parser.on('cdata', appendText);
  parser.on('closetag', (tag) => {
    const name = getLocalName(tag.name);
    isText = false;
    if (name === 'rPh') isPronunciation = false;
    onCloseTag?.(name, text);
  });
  parser.on('error', () => {
    throw createCorruptWorkbookError();
  });
  const decoder = new TextDecoder(detectBomEncoding(xml));
  for (let offset = 0; offset < xml.length; offset += CHUNK_BYTES) {
    parser.write(decoder.decode(xml.subarray(offset, offset + CHUNK_BYTES), { stream: true }));
    yield;
  }
  parser.close();
}

export function parseXml(xml: Uint8Array | undefined, handlers: XmlHandlers): void {
  Array.from(parseInChunks(xml, handlers));
}

/** Decodes escapes such as `_x000D_`, which Excel writes for characters that XML forbids. */
export function unescapeExcelText(text: string): string {
  return text.includes('_x')
    ? text.replace(/_x([\dA-F]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    : text;
}
