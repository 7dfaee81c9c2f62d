// Adds the worker to the files that Spark ships. Spark uses only the last `--files`, which replaces `spark.files`.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** Returns each value of the option `name` in `args`, written as `name value` or `name=value`. */
const listOptionValues = (args: readonly string[], name: string): string[] =>
  args.flatMap((arg, index) =>
    args[index - 1] === name ? arg : arg.startsWith(`${name}=`) ? arg.slice(name.length + 1) : [],
  );

function findDefaultsPath({ SPARK_CONF_DIR, SPARK_HOME, PATH = '' }: NodeJS.ProcessEnv): string | undefined {
  const program = PATH.split(delimiter)
    .map((directory) => join(directory, 'spark-sql'))
    .find((path) => existsSync(path));
  const home = SPARK_HOME || (program && join(realpathSync(program), '../..'));
  const directory = SPARK_CONF_DIR || (home && join(home, 'conf'));
  return directory && join(directory, 'spark-defaults.conf');
}

/** Returns the last value of `spark.files` in the Java properties file at `path`. */
function readFilesProperty(path: string | undefined): string | undefined {
  if (!path || !existsSync(path)) return undefined;
  const text = readFileSync(path, 'utf8').replace(/\\\r?\n[ \t]*/g, '');
  const match = [...text.matchAll(/^[ \t]*spark\.files(?:[ \t]*[=:]|[ \t])(.*)/gm)].at(-1);
  return match?.[1].trim().replace(/\\(.)/g, '$1');
}

function readConfiguredFiles(args: readonly string[], environment: NodeJS.ProcessEnv): string | undefined {
  const propertiesPath = listOptionValues(args, '--properties-file').at(-1);
  const loadsDefaults = propertiesPath === undefined || args.includes('--load-spark-defaults');
  return (
    readFilesProperty(propertiesPath) ?? readFilesProperty(loadsDefaults ? findDefaultsPath(environment) : undefined)
  );
}

/** Returns `args` with a last `--files` that lists the files of `args`, or else of Spark's configuration, and `uri`. */
export function addShippedFile(args: readonly string[], uri: string, environment = process.env): string[] {
  const settings = [...listOptionValues(args, '--conf'), ...listOptionValues(args, '-c')];
  const files = [
    ...listOptionValues(args, '--files'),
    ...settings.flatMap((setting) => /^spark\.files=(.*)/s.exec(setting)?.[1] ?? []),
  ];
  const userFiles = files.length > 0 ? files : [readConfiguredFiles(args, environment)];
  return [...args, '--files', [...userFiles.filter(Boolean), uri].join()];
}
