import { unzipSync } from 'fflate';
import { InputError, RulescopeError } from '../../core/errors.js';
import { checkLimit } from '../../data/limits.js';
import { EPOCHS, getBuiltInFormat, type NumberFormat, parseFormatCode } from './xlsx-formats.js';
import { createCorruptWorkbookError, parseXml, unescapeExcelText } from './xlsx-xml.js';

export interface Sheet {
  name: string;
  isHidden: boolean;
  xml: Uint8Array | undefined;
}

export interface Workbook {
  sheets: Sheet[];
  /** The strings that cells reference by index. */
  sharedStrings: string[];
  /** The number format of each cell style. */
  formats: NumberFormat[];
  /** The date serial number of 1 January 1970. */
  epoch: number;
  /** The writer asks for recalculation on opening, so its formula values may be placeholders. */
  needsCalculation: boolean;
}

type Parts = Map<string, Uint8Array>;

/** Returns the canonical name of the part `target`, relative to the part `base`. Part names are URIs that ignore case. */
function resolvePartName(target: string, base = '/'): string {
  return URL.parse(target, `file://${base}`)?.pathname.toLowerCase() ?? '';
}

function unzipXmlParts(file: ArrayBuffer): Parts {
  let totalBytes = 0;
  try {
    const entries = unzipSync(new Uint8Array(file), {
      filter({ name, originalSize }) {
        if (!/\.(?:xml|rels)$/i.test(name) || /pivotCache|calcChain|drawings/.test(name)) return false;
        totalBytes += originalSize;
        checkLimit('documentBytes', totalBytes);
        return true;
      },
    });
    return new Map(Object.entries(entries).map(([name, xml]) => [resolvePartName(name), xml]));
  } catch (error) {
    throw error instanceof RulescopeError ? error : createCorruptWorkbookError();
  }
}

/** Returns the relationships of the part `source`, each with the last segment of its type. */
function parseRelationships(parts: Parts, source: string): { id?: string; type: string; target: string }[] {
  const relationships: ReturnType<typeof parseRelationships> = [];
  parseXml(parts.get(source.replace(/[^/]*$/, '_rels/$&.rels')), {
    onOpenTag(_, { Id: id, Type = '', Target }) {
      if (Target) relationships.push({ id, type: Type.replace(/.*\//, ''), target: resolvePartName(Target, source) });
    },
  });
  return relationships;
}

function parseSharedStrings(xml: Uint8Array): string[] {
  const strings: string[] = [];
  parseXml(xml, { onOpenTag() {}, onCloseTag: (name, text) => name === 'si' && strings.push(unescapeExcelText(text)) });
  return strings;
}

function parseStyles(xml: Uint8Array): NumberFormat[] {
  const customFormats = new Map<string | undefined, NumberFormat>();
  const formats: NumberFormat[] = [];
  let isCellStyle = false;
  parseXml(xml, {
    onOpenTag(name, { numFmtId, formatCode = '' }) {
      if (name === 'numFmt') customFormats.set(numFmtId, parseFormatCode(formatCode));
      isCellStyle ||= name === 'cellXfs';
      if (name === 'xf' && isCellStyle) formats.push(customFormats.get(numFmtId) ?? getBuiltInFormat(Number(numFmtId)));
    },
  });
  return formats;
}

/** Parses an XML Schema boolean. */
export const parseBoolean = (text: string | undefined): boolean => text === '1' || text === 'true';

export function openWorkbook(file: ArrayBuffer): Workbook {
  const parts = unzipXmlParts(file);
  const packageRelationships = parts.has('/_rels/.rels') ? parseRelationships(parts, '/') : [];
  const mainPart = packageRelationships.find(({ type }) => type === 'officeDocument')?.target ?? '/xl/workbook.xml';
  if (!parts.has(mainPart) || /^\/(?:word|ppt)\//.test(mainPart)) {
    throw new InputError(
      'zip-archive',
      'The file is a zip archive but not an .xlsx workbook. Extract it, or save it as CSV.',
    );
  }
  const workbook: Workbook = {
    sheets: [],
    sharedStrings: [],
    formats: [],
    epoch: EPOCHS[1900],
    needsCalculation: false,
  };
  const partsById = new Map<string | undefined, Uint8Array | undefined>();
  for (const { id, type, target } of parseRelationships(parts, mainPart)) {
    const xml = parts.get(target);
    partsById.set(id, xml);
    if (xml && type === 'sharedStrings') workbook.sharedStrings = parseSharedStrings(xml);
    if (xml && type === 'styles') workbook.formats = parseStyles(xml);
  }
  parseXml(parts.get(mainPart), {
    onOpenTag(tag, { name = '', state = 'visible', date1904, fullCalcOnLoad, ...attributes }) {
      if (parseBoolean(date1904)) workbook.epoch = EPOCHS[1904];
      workbook.needsCalculation ||= parseBoolean(fullCalcOnLoad);
      if (tag !== 'sheet') return;
      const idAttribute = Object.keys(attributes).find((key) => key.endsWith(':id'));
      workbook.sheets.push({ name, isHidden: state !== 'visible', xml: partsById.get(attributes[idAttribute ?? '']) });
    },
  });
  return workbook;
}
