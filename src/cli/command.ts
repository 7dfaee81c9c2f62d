import {
  controlSpecs,
  defineBooleanOption,
  defineStringOption,
  type OptionSpecs,
  pickOptions,
  type SpecGroups,
  type SpecRecord,
} from '../core/options.js';

export interface OutputOptions {
  output?: string;
  json?: boolean;
}

/** Defines the `-o` and `--json` options of a command. `help` says what `-o` writes. */
export function defineOutputOptions(help: string): OptionSpecs<OutputOptions> {
  return {
    output: defineStringOption(help, 'FILE'),
    json: defineBooleanOption('print one JSON summary and nothing else'),
  };
}

/** Returns the options to pass to a function that accepts `specs`, with the signal, progress callback and executor. */
export function forwardOptions<Options extends object, Specs extends SpecRecord>(options: Options, specs: Specs) {
  return pickOptions(options, { ...specs, ...controlSpecs });
}

/** `partial` if a limit truncated the result. */
export type CommandStatus = 'complete' | 'partial';

/** A subcommand. It turns options into calls of `api/` and results into text, and does no analysis itself. */
export interface Command<Options = never> {
  /** The help of each argument, by its usage: `<file>`, `[id]` or `<files...>`. */
  arguments: Record<string, string>;
  /** The option specs, by their heading in `--help`. The constraints of `Output` are checked before `run`. */
  options: SpecGroups;
  /** Options that `--help` omits. They are accepted so that `run` can reject them with a reason. */
  hiddenOptions?: SpecRecord;
  examples: string[];
  /** `options` are parsed, and include `signal`, `onProgress` and `executor`. */
  run(args: string[], options: Options): Promise<CommandStatus>;
}
