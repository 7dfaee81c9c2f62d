// Formats the dates and times of typed files in ISO 8601.
export const HOUR_SECONDS = 3600;
export const DAY_SECONDS = 86_400;
/** The largest number of days from 1970 that a `Date` can hold, less one for a UTC offset. */
const MAX_DAYS = 99_999_999;

const padField = (value: number) => (value < 10 ? `0${value}` : String(value));

/** Returns the date `days` after 1970-01-01. Databases store their infinite dates as the extreme integers. */
export function formatDate(days: number): string {
  if (!(Math.abs(days) <= MAX_DAYS)) return days > 0 ? 'infinity' : '-infinity';
  return new Date(1000 * DAY_SECONDS * days).toISOString().slice(0, -14);
}

/** Returns `hh:mm:ss` for the integer `seconds`, and the fraction if `nanoseconds` is not 0. */
export function formatTime(seconds: number, nanoseconds: number): string {
  const fraction = nanoseconds === 0 ? '' : `.${String(nanoseconds).padStart(9, '0').replace(/0+$/, '')}`;
  const minutes = Math.floor(seconds / 60);
  return `${padField(Math.floor(minutes / 60))}:${padField(minutes % 60)}:${padField(seconds % 60)}${fraction}`;
}

/** Returns the wall-clock time `seconds` after 1970, followed by `offset`. Without an offset, midnight is omitted. */
export function formatTimestamp(seconds: number, nanoseconds: number, offset = ''): string {
  const days = Math.floor(seconds / DAY_SECONDS);
  const timeOfDay = seconds - days * DAY_SECONDS;
  if (Math.abs(days) > MAX_DAYS || (timeOfDay === 0 && nanoseconds === 0 && offset === '')) return formatDate(days);
  return `${formatDate(days)}T${formatTime(timeOfDay, nanoseconds)}${offset}`;
}

interface UtcOffset {
  seconds: number;
  text: string;
}

const UTC: UtcOffset = { seconds: 0, text: 'Z' };

/** Returns a function from an instant to its offset in `timeZone`. An unknown zone is UTC, which keeps the instant. */
function createOffsetLookup(timeZone: string): (seconds: number) => UtcOffset {
  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  } catch {
    return () => UTC;
  }
  const computeOffset = (seconds: number): UtcOffset => {
    // ISO 8601 has no offsets with seconds, such as local mean time, so those do not match.
    const match = /([+-])(\d\d):(\d\d)$/.exec(format.format(1000 * seconds));
    const size = match ? 60 * (60 * Number(match[2]) + Number(match[3])) : 0;
    return match && size > 0 ? { seconds: match[1] === '-' ? -size : size, text: match[0] } : UTC;
  };
  const offsetsByDay = new Map<number, UtcOffset>();
  const computeDayOffset = (day: number) => computeOffset(day * DAY_SECONDS);
  return (seconds) => {
    const day = Math.floor(seconds / DAY_SECONDS);
    if (Math.abs(day) >= MAX_DAYS) return UTC;
    const offset = offsetsByDay.getOrInsertComputed(day, computeDayOffset);
    const nextOffset = offsetsByDay.getOrInsertComputed(day + 1, computeDayOffset);
    return offset.seconds === nextOffset.seconds ? offset : computeOffset(seconds);
  };
}

/** Returns a function that formats an instant as the wall-clock time in `timeZone`, with its UTC offset. */
export function createInstantFormatter(timeZone = 'UTC'): (seconds: number, nanoseconds: number) => string {
  const getOffset = timeZone === 'UTC' ? () => UTC : createOffsetLookup(timeZone);
  return (seconds, nanoseconds) => {
    const offset = getOffset(seconds);
    return formatTimestamp(seconds + offset.seconds, nanoseconds, offset.text);
  };
}
