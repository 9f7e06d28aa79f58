import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { Command, CommanderError, Option } from 'commander';
import { TABLE_NAMES } from '../analysis/comparison';
import { toFailure } from '../workbench/errors';
import { PATHS } from '../workbench/paths';
import { tuneOptimizer } from '../workbench/workers/optimizer';
import { addReadingFlags } from './reading-flags';
import {
  configOption,
  jobsOption,
  lastingOption,
  matching,
  refuseRepeatedFlags,
  setOption,
  shardOf,
  whereOption,
  wholeNumber,
  workspaceOption,
} from './flags';

const { version, description } = JSON.parse(readFileSync(PATHS.manifest, 'utf8')) as Record<string, string>;
const program = new Command('rackbench').description(description).version(version).exitOverride();

// A first word that looks like no file's name is a command, perhaps mistyped, and must not open the app.
const [firstWord] = parseArgs({ options: { workspace: { type: 'string' } }, strict: false }).positionals;

// The charts bring the whole engine with them, so only the command whose help lists them loads them.
const charts = process.argv.includes('export') ? (await import('../analysis/figures/charts')).CHARTS : [];

program
  .command('app', { isDefault: firstWord === undefined || /[./\\]/.test(firstWord) })
  .description('open the desktop app, or a browser where it cannot open (the default command)')
  .argument('[file]', 'a file to open in it')
  .addOption(workspaceOption())
  .action(async (file, flags) => (await import('./commands/app')).app(file, flags));

program
  .command('run')
  .description('run every sweep point and replication of a scenario, and save the results')
  .argument('<file>', 'a scenario, a Malcolm simulator file or an omnetpp.ini; - is standard input')
  .addOption(configOption())
  .addOption(setOption())
  .addOption(lastingOption())
  .option('--json', 'print the results as JSON, with times in seconds')
  .addOption(new Option('--explain', 'also say where the time goes, which runs each run again').conflicts('shard'))
  .addOption(new Option('--no-save', 'leave the workspace alone').conflicts('workspace'))
  .option('-o, --output <file>', 'also write the results as a bundle')
  .addOption(
    new Option('--shard <k/n>', 'run share K of N into a bundle, and use no workspace')
      .argParser(shardOf)
      .conflicts('workspace'),
  )
  .addOption(workspaceOption())
  .addOption(jobsOption())
  .action(async (file, flags) => (await import('./commands/run')).run(file, flags));

program
  .command('check')
  .description('run a scenario until its objectives are decided, and exit with 0 if all are met and 3 if not')
  .argument('<file>', 'a scenario; - is standard input')
  .addOption(setOption())
  .addOption(lastingOption())
  .option('--json', 'print the verdicts and the results as JSON')
  .option('--junit <file>', 'also write the verdicts as JUnit XML, for a CI server')
  .addOption(new Option('--no-save', 'leave the workspace alone').conflicts('workspace'))
  .addOption(workspaceOption())
  .addOption(jobsOption())
  .action(async (file, flags) => (await import('./commands/check')).check(file, flags));

program
  .command('validate')
  .description('check scenarios without running them')
  .argument('<file...>')
  .addOption(configOption())
  .addOption(setOption())
  .action(async (files, flags) => (await import('./commands/validate')).validate(files, flags));

program
  .command('convert')
  .description('turn a Malcolm simulator file or an omnetpp.ini into a scenario')
  .argument('<file>')
  .addOption(configOption())
  .option('-o, --output <file>', 'where to write it (default: standard output)')
  .action(async (file, flags) => (await import('./commands/convert')).convert(file, flags));

const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

const fit = program
  .command('fit')
  .description(
    "make a scenario of an access log, of Jaeger, OTLP or Zipkin spans, of a model server's benchmark, or of a dashboard's figures",
  )
  .argument('[file...]', 'several files, or a folder, are one recording')
  .option('--cores <[service=]n>', 'the cores of each replica; may be repeated', repeated)
  .option('--threads <[service=]n>', 'the workers or threads of each replica; may be repeated', repeated)
  .option('--limit <[service=]cores>', 'the CPU limit of each replica, such as 500m; may be repeated', repeated)
  .option(
    '--cpu <file|[service=]cores>',
    'CPU use as Prometheus JSON or Grafana CSV, or the mean over all replicas; may be repeated',
    repeated,
  )
  .option('--match <label=service>', "whose a CPU series is, by a label's value, or none; may be repeated", repeated)
  .option('--host-cores <n>', 'the cores of a machine that replicas share', wholeNumber(1, 1e6))
  .option('--sampled <share>', 'the share of the requests that were recorded, such as 1%')
  .addOption(setOption())
  .option('--rate <rate>', 'with no file: the requests of one service, such as 200/s')
  .option('--latency <figures>', 'with no file: two or more of mean, p50, p95 and p99, such as p50=40ms,p99=300ms')
  .option('--replicas <n>', 'with no file: how many replicas it has (default: 1)', wholeNumber(1, 10_000))
  .option('--json', 'print the scenario, its capacity, its errors and its notes as JSON')
  .option('-o, --output <file>', 'where to write it (default: standard output)')
  .action(async (files, flags) => (await import('./commands/fit')).fit(files, flags));
addReadingFlags(fit);

program
  .command('list')
  .description("list the saved experiments, or one experiment's sweep points")
  .argument('[experiment]', 'its number', wholeNumber(1, 1e9))
  .option('--json', 'print JSON')
  .addOption(workspaceOption())
  .action(async (experiment, flags) => (await import('./commands/list')).list(experiment, flags));

program
  .command('export')
  .description('write a figure, a table, a report, a brief, the data or a bundle of saved runs')
  .argument('[runs...]', 'experiments by number or name, sweep points (7.2) or single runs (7.2.0)')
  .option('-o, --output <file>', 'its ending sets the format (default: standard output)')
  .addOption(new Option('--format <format>').choices(['svg', 'png', 'pdf', 'csv', 'md', 'tex', 'html', 'rackbundle']))
  .option('--comparison <name>', 'start from a comparison saved in the app, with its edits')
  .option(
    '--chart <name>',
    `utilization, queue, latency, successes, causes or any other signal; ${charts.map(({ name }) => name).join(', ')}; may be repeated for a report or a brief`,
    (name: string, earlier: string[] = []) => [...earlier, name],
  )
  .addOption(
    new Option('--brief', 'one page: the answer, its figures, and what was assumed').conflicts(['table', 'data']),
  )
  .addOption(new Option('--table <name>').choices(TABLE_NAMES).conflicts('chart'))
  .addOption(
    new Option('--data <name>', 'tidy CSV of every run; requests replays them, for a row each')
      .choices(['summary', 'series', 'requests'])
      .conflicts('table'),
  )
  .option('--per-node', 'a line for each node')
  .addOption(new Option('--node <name>', 'one node').conflicts('perNode'))
  .option('--per-replication', 'a line or a row for each replication, in place of their mean')
  .option('--client <name>', "one client's requests, in a system of services")
  .addOption(new Option('--service <name>', 'one service').conflicts('client'))
  .addOption(new Option('--host <name>', 'one machine of `hosts`, such as node-0').conflicts(['client', 'service']))
  .addOption(new Option('--queue <name>', "one queue's messages").conflicts(['client', 'service', 'host']))
  .option('--metric <name>', 'for sweep charts: mean, p50, p95, p99, p999, throughput, ...')
  .option('--x <path>', 'the parameter on the horizontal axis')
  .option('--y <path>', 'the second parameter of sweep-map')
  .addOption(whereOption())
  .option('--baseline <run>', 'for the table of differences: 7, 7.2 or path=value')
  .option('--theory', "add the formula's curve, where there is one")
  .option(
    '--task <n>',
    'the task that sequence or waterfall follows (default: the slowest)',
    wholeNumber(1, Number.MAX_SAFE_INTEGER),
  )
  .option('--title <text>', 'of a figure, a report or a brief')
  .option('--note <text>', 'the opening words of a report or a brief')
  .option('--at <time>', 'the moment that playback shows (default: the longest queues)')
  .addOption(
    new Option('--size <size>', 'one column, two columns (the default) or a slide').choices([
      'column',
      'wide',
      'slide',
    ]),
  )
  .option('--dpi <n>', 'of a PNG (default: 300)', wholeNumber(36, 1200))
  .addOption(workspaceOption())
  .action(async (runs, flags) => (await import('./commands/export')).exportCommand(runs, flags));

const importing = program
  .command('import')
  .description('add bundles or shards to the workspace, or a log, spans or a benchmark as a measured run')
  .argument('<file...>', 'files, folders, or names with * in them')
  .option('--json', 'print a measured run as JSON')
  .addOption(workspaceOption())
  .action(async (files, flags) => (await import('./commands/import')).importCommand(files, flags));
addReadingFlags(importing);

program
  .command('verify')
  .description("run a bundle's experiments again, and compare their fingerprints and figures")
  .argument('<bundle>')
  .addOption(jobsOption())
  .action(async (file, flags) => (await import('./commands/verify')).verify(file, flags));

program
  .command('slurm')
  .description('write a Slurm job-array script that runs a scenario in shards')
  .argument('<file>')
  .addOption(configOption())
  .addOption(setOption())
  .option('--shards <n>', 'tasks of the array (default: up to 16)', wholeNumber(1, 100_000))
  .option('--cpus <n>', 'cores for each task', wholeNumber(1, 1024), 1)
  .option('--time <limit>', 'for each task (default: from a short trial run)', matching(/^\d[\d:-]*$/, '2:30:00'))
  .option('--partition <name>', "Slurm's partition", matching(/^[\w.,-]+$/, 'batch'))
  .option('-o, --output <file>', 'where to write it (default: standard output)')
  .action(async (file, flags) => (await import('./commands/slurm')).slurm(file, flags));

program
  .command('serve')
  .description('offer the workbench to a browser on this machine')
  .option(
    '--port <n>',
    "the port to listen on; 0 takes the workspace's last, or any free one",
    wholeNumber(0, 65535),
    0,
  )
  .option('--open', 'open it in the default browser')
  .addOption(workspaceOption())
  .addOption(jobsOption())
  .action(async (flags) => (await import('./commands/serve')).serve(flags));

for (const command of program.commands) refuseRepeatedFlags(command);
tuneOptimizer();

// `rackbench … | head` is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

program.parseAsync().catch((error: unknown) => {
  if ((error as NodeJS.ErrnoException).code === 'EPIPE') return;
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  const { code, message } = toFailure(error);
  console.error(message);
  process.exitCode = code === 'input' ? 2 : 1;
});
