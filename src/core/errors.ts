import { type ConstantText, type Diagnostic, formatNote } from './diagnostics.js';

/**
 * An error that the user can correct. `message` is one line that names the cause and the fix, and `code` and `params`
 * say the same to a program. `Diagnostic` describes the syntax of `template`.
 */
export class RulescopeError<const Template extends string = string> extends Error implements Diagnostic {
  override name = 'RulescopeError';
  readonly code: string;
  readonly template: string;
  readonly params: Diagnostic['params'];

  constructor(code: string, template: ConstantText<Template>, params?: Diagnostic['params'], options?: ErrorOptions);
  constructor(diagnostic: Diagnostic, options?: ErrorOptions);
  constructor(
    source: string | Diagnostic,
    templateOrOptions?: string | ErrorOptions,
    params: Diagnostic['params'] = {},
    options?: ErrorOptions,
  ) {
    const diagnostic =
      typeof source === 'string' ? { code: source, template: templateOrOptions as string, params } : source;
    super(formatNote(diagnostic), typeof templateOrOptions === 'string' ? options : templateOrOptions);
    this.code = diagnostic.code;
    this.template = diagnostic.template;
    this.params = diagnostic.params;
  }
}

/** An option is unknown, malformed or in conflict with another. */
export class UsageError<const Template extends string = string> extends RulescopeError<Template> {
  override name = 'UsageError';
}

/** The data cannot be read, or is ambiguous. */
export class InputError<const Template extends string = string> extends RulescopeError<Template> {
  override name = 'InputError';
}

/** The input or the request exceeds a stated limit. */
export class LimitError<const Template extends string = string> extends RulescopeError<Template> {
  override name = 'LimitError';
}

/** Restores the class of an error that was cloned from another thread with its own properties. */
export function deserializeError(error: Error & Partial<Diagnostic>): Error {
  const ErrorClass = Object.entries({ RulescopeError, UsageError, InputError, LimitError }).find(
    ([name]) => name === error.name,
  )?.[1];
  return ErrorClass && error.template !== undefined ? new ErrorClass(error as Diagnostic) : error;
}
