/** Converts `minSupport` to `--min-support`. */
export function toFlag(name: string): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** Quotes `text` so that a POSIX shell reads it as one argument. */
export function quoteShellArgument(text: string): string {
  if (/^[\w%+,./:-][\w%+,./:=-]*$/.test(text)) return text;
  // A terminal would interpret a pasted control character, so each becomes a $'\xNN' escape.
  const escaped = text
    .replaceAll("'", "'\\''")
    .replace(/\p{Cc}/gu, (control) => `'$'${encodeURIComponent(control).replaceAll('%', '\\x')}''`);
  return `'${escaped}'`;
}
