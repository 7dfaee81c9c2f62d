import { formatCsvLine } from '../../api/views/formatting.js';
import type { Chart } from '../../charts/primitives/svg.js';
import { serializeSvg } from '../../charts/primitives/svg.js';

/** Pixels per CSS pixel in a saved PNG: enough for print. */
const PNG_SCALE = 3;
/** Browsers refuse a canvas with a longer side. */
const MAX_PNG_PIXELS = 16_384;

/** Downloads `contents` under a file name derived from `title`. */
export function saveFile(title: string, extension: string, contents: Blob): void {
  const words = title.replaceAll('+', ' plus ').match(/[\p{L}\p{N}]+/gu) ?? ['rulescope'];
  const download = `${words.join('-').toLowerCase().slice(0, 80)}.${extension}`;
  const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(contents), download });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const saveCsv = (title: string, rows: readonly (readonly (string | number)[])[]): void =>
  saveFile(title, 'csv', new Blob(rows.map(formatCsvLine), { type: 'text/csv' }));

// Saved charts always use the light theme, for papers and slides.
const createSvgBlob = (chart: Chart): Blob => new Blob([serializeSvg(chart)], { type: 'image/svg+xml' });

export const saveSvg = (title: string, chart: Chart): void => saveFile(title, 'svg', createSvgBlob(chart));

export async function savePng(title: string, chart: Chart): Promise<void> {
  const image = new Image();
  image.src = URL.createObjectURL(createSvgBlob(chart));
  await image.decode();
  const scale = Math.min(PNG_SCALE, MAX_PNG_PIXELS / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(scale * image.width, scale * image.height);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  saveFile(title, 'png', await canvas.convertToBlob());
}
