// A real standalone cluster on loopback: a master and two workers of one core each. The benchmark uses it too.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { cacheDirectory } from '../../bench/harness.js';

const prefix = join(cacheDirectory, 'spark');
const home = join(prefix, 'lib/python3.11/site-packages/pyspark');

const SETTINGS = {
  'spark.ui.enabled': false,
  'spark.master.rest.enabled': false,
  'spark.driver.host': '127.0.0.1',
  'spark.driver.bindAddress': '127.0.0.1',
  'spark.driver.memory': '2g',
  'spark.executor.memory': '4g',
  'spark.sql.catalogImplementation': 'in-memory',
  'spark.sql.shuffle.partitions': 16,
};

function runMicromamba(...args) {
  const { error, status } = spawnSync('micromamba', [...args, '-y', '-q', '--override-channels', '-c', 'conda-forge'], {
    stdio: ['ignore', 2, 2],
  });
  if (error) throw new Error(`Installing Spark into ${prefix} needs micromamba. Put it on the PATH.`, { cause: error });
  if (status !== 0) throw new Error(`micromamba ${args.join(' ')} failed.`);
}

/** Installs Spark and Java if they are missing, and returns their environment variables. */
function installSpark() {
  if (!existsSync(join(home, 'bin/spark-sql'))) {
    // Without its dependencies: pandas and Arrow are large, and Spark SQL needs neither.
    runMicromamba('create', '-p', prefix, '--no-deps', 'pyspark=4.1.2', 'python=3.11');
  }
  if (/version "(17|21)\./.test(spawnSync('java', ['-version']).stderr ?? '')) return { SPARK_HOME: home };
  const java = join(cacheDirectory, 'java');
  if (!existsSync(join(java, 'bin/java'))) runMicromamba('create', '-p', java, 'openjdk=17');
  return { SPARK_HOME: home, JAVA_HOME: join(java, 'lib/jvm') };
}

/** Resolves with the first match of `pattern` in a daemon's log. */
function waitForLog(daemon, pattern) {
  return new Promise((resolve, reject) => {
    const log = [];
    createInterface({ input: daemon.stderr }).on('line', (line) => {
      if (log.length < 200) log.push(line);
      const match = pattern.exec(line);
      if (match) resolve(match[0]);
    });
    daemon.on('error', reject).on('close', () => reject(new Error(`Spark did not start:\n${log.join('\n')}`)));
  });
}

/** Returns the master's address, the environment that jobs need, and `stop`. */
export async function startCluster(variables = {}) {
  const installed = installSpark();
  const directory = mkdtempSync(join(tmpdir(), 'rulescope-cluster-'));
  mkdirSync(join(directory, 'conf'));
  const lines = Object.entries(SETTINGS).map((setting) => `${setting.join(' ')}\n`);
  writeFileSync(join(directory, 'conf/spark-defaults.conf'), lines.join(''));
  const env = {
    ...process.env,
    ...installed,
    ...variables,
    SPARK_CONF_DIR: join(directory, 'conf'),
    SPARK_LOCAL_DIRS: directory,
    SPARK_SCALA_VERSION: '2.13',
    SPARK_LOCAL_IP: '127.0.0.1',
    SPARK_LOCAL_HOSTNAME: 'localhost',
  };

  const daemons = [];
  const startDaemon = (name, ...args) => {
    const daemonArgs = [`org.apache.spark.deploy.${name}`, '--host', '127.0.0.1', '--webui-port', '0', ...args];
    daemons.push(
      spawn(join(home, 'bin/spark-class'), daemonArgs, { env, cwd: directory, stdio: ['ignore', 'ignore', 'pipe'] }),
    );
    return daemons.at(-1);
  };
  const killDaemons = () => daemons.filter((daemon) => daemon.kill());
  process.once('exit', killDaemons);
  const stop = async () => {
    await Promise.all(killDaemons().map((daemon) => once(daemon, 'close')));
    rmSync(directory, { recursive: true, force: true });
  };
  try {
    const master = await waitForLog(startDaemon('master.Master', '--port', '0'), /spark:\/\/127\.0\.0\.1:[1-9]\d*/);
    const workers = ['a', 'b'].map((name) => startDaemon('worker.Worker', '-c', '1', '-m', '4g', '-d', name, master));
    await Promise.all(workers.map((worker) => waitForLog(worker, /Successfully registered with master/)));
    return { master, env, home, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
