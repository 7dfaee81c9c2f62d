import { checkConstraints } from '../core/options.js';
import type { RunOptions } from '../core/run.js';
import type { Command, CommandStatus } from './command.js';
import { checkPaths } from './paths.js';

/** Checks the outputs that the parsed `options` name, then runs `command`. */
export function executeCommand(
  command: Command,
  args: string[],
  options: Record<string, string | undefined>,
  runOptions: RunOptions,
): Promise<CommandStatus> {
  checkConstraints(options, command.options.Output ?? {});
  checkPaths(args, options);
  return command.run(args, { ...options, ...runOptions } as never);
}
