import { CommanderError, Option, Command as Program } from 'commander';
import { RulescopeError, UsageError } from '../core/errors.js';
import { parseOptions, type SpecRecord } from '../core/options.js';
import type { RunOptions } from '../core/run.js';
import { toFlag } from '../core/shell.js';
import { version } from '../core/version.js';
import { wrapFileError } from '../node/file-error.js';
import { ThreadPool } from '../node/thread-pool.js';
import type { Command, CommandStatus } from './command.js';
import { commands } from './commands/index.js';
import { executeCommand } from './execute.js';
import { clearProgress, formatWithFlags, printError, printMessage, showProgress } from './terminal.js';

const EXIT_CODES = { complete: 0, failed: 1, usage: 2, partial: 3 };
/** The signals that stop a run after it has cleaned up. By convention, the exit code is 128 plus the signal's number. */
const SIGNAL_EXIT_CODES = { SIGINT: 130, SIGTERM: 143 };

/** Commander keeps the last value of a repeated option, which would silently skip the first file. */
function rejectSecondOutput(path: string, previousPath?: string): string {
  if (previousPath === undefined) return path;
  throw new UsageError('repeated-option', '{@output} takes one file; got {paths}. Run the command once for each.', {
    paths: [previousPath, path],
  });
}

/** Adds the arguments, options and examples of `command` to `subcommand`, and returns the specs of its options. */
function registerCommand(subcommand: Program, command: Command): SpecRecord {
  for (const [usage, help] of Object.entries(command.arguments)) subcommand.argument(usage, help);
  const registeredSpecs: Record<string, SpecRecord[string]> = {};
  for (const [heading, specs] of Object.entries({ ...command.options, Hidden: command.hiddenOptions ?? {} })) {
    // An option that is in two groups is listed under the first.
    for (const [name, spec] of Object.entries(specs).filter(([name]) => !Object.hasOwn(registeredSpecs, name))) {
      registeredSpecs[name] = spec;
      const flags = `${name === 'output' ? '-o, ' : ''}${toFlag(name)}${spec.placeholder ? ` <${spec.placeholder}>` : ''}`;
      const option = new Option(flags, spec.help).helpGroup(`${heading}:`).hideHelp(heading === 'Hidden');
      // Commander would take --no-validate as the negation of another option.
      option.negate = false;
      if (spec.isList)
        option.argParser((value: string, previous?: string) => (previous ? `${previous},${value}` : value));
      if (name === 'output') option.argParser(rejectSecondOutput);
      subcommand.addOption(option);
    }
  }
  subcommand.addHelpText('after', `\nExamples:\n${command.examples.map((example) => `  ${example}`).join('\n')}`);
  return registeredSpecs;
}

function toUsageError({ code, message }: CommanderError, commandName: string): UsageError {
  const cause = message
    .replace(/^error: /, '')
    .replaceAll('\n', ' ')
    .replace(/\.$/, '');
  const helpCommand = Object.hasOwn(commands, commandName) ? `rulescope ${commandName} --help` : 'rulescope --help';
  return new UsageError(
    code === 'commander.unknownOption' ? 'unknown-option' : 'invalid-command-line',
    '{cause}. See {helpCommand}.',
    {
      cause: { literal: cause },
      helpCommand: { literal: helpCommand },
    },
  );
}

/** Parses and runs a command line. Throws RulescopeError as the library does. */
export async function runCommand(args: string[], runOptions: RunOptions): Promise<CommandStatus> {
  if (args.length === 1 && args[0] === '--request') return (await import('./request.js')).runRequest(runOptions);
  const program = new Program('rulescope')
    .description('Of all the rules in your data, which few should you read, and by which measure?')
    .version(version, '--version')
    .exitOverride()
    .configureOutput({ outputError: () => {} });
  const requestedName = args[0] === 'help' ? args[1] : args[0];
  let status: CommandStatus = 'complete';
  for (const [name, { summary, load }] of Object.entries(commands)) {
    const subcommand = program.command(name).description(summary);
    if (name !== requestedName) continue;
    const { command } = await load();
    const specs = registerCommand(subcommand, command);
    subcommand.action(async () => {
      status = await executeCommand(command, subcommand.args, parseOptions(subcommand.opts(), specs), runOptions);
    });
  }
  // For help on an unknown command, Commander would not say that it is unknown.
  const isUnknown = requestedName !== undefined && !Object.hasOwn(commands, requestedName);
  try {
    await program.parseAsync(args.length === 0 ? ['--help'] : isUnknown ? [requestedName] : args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) throw toUsageError(error, args[0]);
  }
  return status;
}

/** Ends the process on an `error` of standard output. A reader that closed its pipe, such as `head`, is no failure. */
export function exitOnOutputError(error: NodeJS.ErrnoException): never {
  if (error.code === 'EPIPE') process.exit(EXIT_CODES.complete);
  const failure = wrapFileError(error, 'write', 'standard output');
  printMessage(`rulescope: ${failure instanceof RulescopeError ? formatWithFlags(failure) : error.message}`);
  process.exit(EXIT_CODES.failed);
}

/** Runs the command line and returns its exit code. */
export async function main(args: string[]): Promise<number> {
  const abortController = new AbortController();
  const { signal } = abortController;
  let signalExitCode = 0;
  for (const [name, exitCode] of Object.entries(SIGNAL_EXIT_CODES)) {
    // The handler is removed after the first signal, so a second one ends the process at once.
    process.once(name, () => {
      signalExitCode ||= exitCode;
      abortController.abort();
    });
  }
  process.stdout.on('error', exitOnOutputError);
  try {
    return EXIT_CODES[await runCommand(args, { signal, onProgress: showProgress, executor: new ThreadPool() })];
  } catch (error) {
    if (signal.aborted) {
      printMessage('Stopped.');
      return signalExitCode;
    }
    if (!(error instanceof RulescopeError)) throw error;
    printError(error);
    return error instanceof UsageError ? EXIT_CODES.usage : EXIT_CODES.failed;
  } finally {
    clearProgress();
  }
}
