import { strToU8, zipSync } from 'fflate';

const MAIN = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main';
const OFFICE = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const PACKAGE = 'http://schemas.openxmlformats.org/package/2006/relationships';

const escapeXml = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
const formatColumnLetters = (column) =>
  (column >= 26 ? formatColumnLetters(Math.floor(column / 26) - 1) : '') + String.fromCharCode(65 + (column % 26));

function formatCellXml(value, reference) {
  if (value === null || value === '') return '';
  if (value.style) return `<c r="${reference}" s="${value.style}"><v>${value.value}</v></c>`;
  if (typeof value === 'number') return `<c r="${reference}"><v>${value}</v></c>`;
  if (typeof value === 'boolean') return `<c r="${reference}" t="b"><v>${Number(value)}</v></c>`;
  return `<c r="${reference}" t="inlineStr"><is><t xml:space="preserve">${escapeXml(value)}</t></is></c>`;
}

function formatSheetXml(rows, merges = []) {
  const formatRowXml = (row, index) =>
    `<row r="${index + 1}">${row.map((value, column) => formatCellXml(value, formatColumnLetters(column) + (index + 1))).join('')}</row>`;
  return `<worksheet xmlns="${MAIN}"><sheetData>${rows.map(formatRowXml).join('')}</sheetData>${merges.map((range) => `<mergeCell ref="${range}"/>`).join('')}</worksheet>`;
}

function formatStylesXml(formats = []) {
  const codes = formats.map((code, index) => `<numFmt numFmtId="${164 + index}" formatCode="${escapeXml(code)}"/>`);
  const styles = formats.map((_, index) => `<xf numFmtId="${164 + index}"/>`);
  return `<styleSheet><numFmts>${codes.join('')}</numFmts><cellXfs><xf numFmtId="0"/>${styles.join('')}</cellXfs></styleSheet>`;
}

/**
 * Returns an .xlsx file with `sheets`, each `{ name, rows, hidden?, merges? }`, where `rows` is arrays of values or XML.
 * A value `{ value, style }` has the number format `formats[style - 1]` of the first sheet.
 */
export function createWorkbook(...sheets) {
  const sheetElements = sheets.map(
    ({ name, hidden }, index) =>
      `<sheet name="${name}" sheetId="${index + 1}"${hidden ? ' state="hidden"' : ''} r:id="r${index}"/>`,
  );
  const relationships = sheets.map(
    (_, index) => `<Relationship Id="r${index}" Type="${OFFICE}/worksheet" Target="sheet${index}.xml"/>`,
  );
  const files = {
    'xl/workbook.xml': `<workbook xmlns="${MAIN}" xmlns:r="${OFFICE}"><sheets>${sheetElements.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships xmlns="${PACKAGE}">${relationships.join('')}<Relationship Id="s" Type="${OFFICE}/styles" Target="../xl/styles.xml"/></Relationships>`,
    'xl/styles.xml': formatStylesXml(sheets[0].formats),
    ...Object.fromEntries(
      sheets.map(({ rows, merges }, index) => [
        `xl/sheet${index}.xml`,
        typeof rows === 'string' ? rows : formatSheetXml(rows, merges),
      ]),
    ),
  };
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, xml]) => [name, strToU8(xml)])));
}
