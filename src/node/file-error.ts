import { createDiagnostic } from '../core/diagnostics.js';
import { InputError, RulescopeError } from '../core/errors.js';
import { createArgumentError } from '../core/options.js';

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file or directory. Check the path',
  ENOTDIR: 'part of the path is a file, not a directory. Check the path',
  EISDIR: 'it is a directory. Specify a file',
  EEXIST: 'it is a file. Specify a directory',
  EACCES: 'permission is denied. Change its permissions or use another path',
  EROFS: 'the file system is read-only. Use another path',
  ENOSPC: 'the disk is full. Free some space or use another path',
};

/** Throws UsageError unless the argument `name` is a non-empty string that the file system accepts. */
export function assertPath(name: string, path: unknown): void {
  if (typeof path !== 'string' || path === '' || path.includes('\0')) throw createArgumentError(name, 'a path', path);
}

/** Converts a system error from `action` on `path` to a RulescopeError. Returns any other `error` unchanged. */
export function wrapFileError(error: unknown, action: 'read' | 'write' | 'write charts in', path: string): unknown {
  const { syscall, code = '', message } = Object(error) as NodeJS.ErrnoException;
  if (!syscall) return error;
  // A string parameter would truncate the path. Errors are never stored in reports, so it needs no redaction.
  const params = {
    action: { literal: action },
    path: { literal: path },
    reason: { literal: REASONS[code] ?? message },
  };
  const diagnostic = createDiagnostic('file-system-error', 'Cannot {action} {path}: {reason}.', params);
  return new (action === 'read' ? InputError : RulescopeError)(diagnostic, { cause: error });
}
