// Converts the values of typed formats, Parquet and Arrow, to cells without rounding.
import { InputError } from '../../core/errors.js';
import { toShortestFloat32 } from '../../core/float32.js';
import { normalizeLabel } from '../../data/names.js';
import { type Cell, toCell } from '../inference/records.js';
import { HOUR_SECONDS } from './temporal.js';

type Integer = number | bigint;

/** Decimals with an unscaled value below this have at most 15 digits, so they map to distinct doubles. */
const MAX_EXACT_UNSCALED = 1e15;
const MAX_EXACT_POWER_OF_TEN = 22;
const MAX_CACHE_SIZE = 4096;

/** Caches the first results of `convert`. The cells of a dictionary-encoded column share a few values. */
export function cacheResults<Value>(convert: (value: Value) => Cell): (value: Value) => Cell {
  const cache = new Map<Value, Cell>();
  return (value) => {
    let cell = cache.get(value);
    if (cell !== undefined) return cell;
    cell = convert(value);
    if (cache.size < MAX_CACHE_SIZE) cache.set(value, cell);
    return cell;
  };
}

export const convertFloat32 = (value: number): Cell =>
  Number.isFinite(value) ? toShortestFloat32(value) : toCell(value);

/** Parses a big-endian two's complement integer. */
function parseSignedBytes(bytes: Uint8Array): Integer {
  let value = (bytes[0] << 24) >> 24;
  for (let index = 1; index < bytes.length; index++) value = 256 * value + bytes[index];
  return Number.isSafeInteger(value) ? value : BigInt.asIntN(8 * bytes.length, BigInt(`0x${bytes.toHex()}`));
}

/** Returns a decimal as a number or, if a double could not distinguish it from its neighbours, as its digits. */
export function convertDecimal(value: Integer | Uint8Array, scale: number): Cell {
  const unscaled = value instanceof Uint8Array ? parseSignedBytes(value) : value;
  if (Math.abs(Number(unscaled)) < MAX_EXACT_UNSCALED && scale <= MAX_EXACT_POWER_OF_TEN)
    return Number(unscaled) / 10 ** scale;
  const digits = String(unscaled < 0 ? -unscaled : unscaled).padStart(scale + 1, '0');
  const pointIndex = digits.length - scale;
  const fraction = digits.slice(pointIndex).replace(/0+$/, '');
  const text = `${unscaled < 0 ? '-' : ''}${digits.slice(0, pointIndex)}${fraction && '.'}${fraction}`;
  return String(Number(text)) === text && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER ? Number(text) : text;
}

export const formatHex = (bytes: Uint8Array) => `0x${bytes.toHex()}`;
const utf8Decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** Older writers do not annotate strings. Bytes are text if that text identifies them, and otherwise hexadecimal. */
export function convertBytes(bytes: Uint8Array): string {
  const text = utf8Decoder.decode(bytes);
  return /^0x|[\p{Cc}\ufffd]/u.test(text) || normalizeLabel(text) !== text ? formatHex(bytes) : text;
}

/** Returns an interval in hours. Throws InputError unless `months` is 0. */
export function convertInterval(months: number, days: number, milliseconds: number): number {
  if (months !== 0)
    throw new InputError('interval-in-months', 'It has an interval of months or years, whose length is not fixed.');
  return 24 * days + milliseconds / (1000 * HOUR_SECONDS);
}

/** Returns a converter from a count of ticks to hours. */
export const createDurationConverter = (ticksPerSecond: number) => (ticks: Integer) =>
  Number(ticks) / (ticksPerSecond * HOUR_SECONDS);

type TimeFormatter = (seconds: number, nanoseconds: number) => string;

/** Returns a converter for a count of ticks, which it splits into whole seconds and nanoseconds without rounding. */
export function createTickConverter(ticksPerSecond: number, format: TimeFormatter): (ticks: Integer) => Cell {
  const divisor = BigInt(ticksPerSecond);
  return cacheResults((value) => {
    const ticks = BigInt(value);
    const [seconds, remainder] = [Number(ticks / divisor), Number(ticks % divisor) * (1e9 / ticksPerSecond)];
    return remainder < 0 ? format(seconds - 1, remainder + 1e9) : format(seconds, remainder);
  });
}
