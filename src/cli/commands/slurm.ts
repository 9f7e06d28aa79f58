import { join, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { hasScript } from '../../engine/prepare';
import { WorkbenchError } from '../../workbench/errors';
import { PATHS } from '../../workbench/paths';
import { loadScenario, type ScenarioFlags } from '../scenario-input';
import { checkShards } from './run';

interface SlurmFlags extends ScenarioFlags {
  shards?: number;
  cpus: number;
  time?: string;
  partition?: string;
  output?: string;
}

const USUAL_SHARDS = 16;
/** About a tenth of what a usual core does, so that a slow node still ends in time. */
const SAFE_EVENTS_PER_SECOND = 500_000;
const SAFE_EVENTS_PER_SECOND_WITH_SCRIPT = 50_000;
const MEGABYTES_PER_CPU = 1500;

function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Writes a job-array script in which each task runs one shard into a bundle. */
export async function slurm(file: string, flags: SlurmFlags): Promise<void> {
  const { set = [], config, cpus, partition, output } = flags;
  if (output && resolve(output) === resolve(file))
    throw new WorkbenchError('input', `${output} is the scenario; choose another name.`);
  const input = await loadScenario(file, flags);
  if (!input) return;
  const { points, replications } = input.plan;
  const runs = points.length * replications;
  const shards = flags.shards ?? Math.min(USUAL_SHARDS, Math.ceil(runs / cpus));
  checkShards(input.plan, shards);

  const longest = points.reduce((most, { outline, scenario }) => {
    const rate = hasScript(scenario) ? SAFE_EVENTS_PER_SECOND_WITH_SCRIPT : SAFE_EVENTS_PER_SECOND;
    return Math.max(most, outline.expectedEvents / rate);
  }, 0);
  const minutes = 10 + Math.ceil((Math.ceil(runs / shards / cpus) * longest) / 60);
  // Slurm reads its own lines without a shell's quoting, so the name keeps only plain characters.
  const name = input.name.replace(/[^\w.-]+/g, '-').replace(/^[.-]+/, '') || 'rackbench';
  const command = [
    ...[process.execPath, join(PATHS.root, 'bin', 'rackbench.js'), 'run', resolve(file)],
    ...(config === undefined ? [] : [`--config=${config}`]),
    ...set.map(({ path, value }) => `--set=${path}=${JSON.stringify(value)}`),
  ];
  const script = `#!/bin/sh
#SBATCH --job-name=${name}
#SBATCH --array=1-${shards}
#SBATCH --cpus-per-task=${cpus}
#SBATCH --mem-per-cpu=${MEGABYTES_PER_CPU}M
#SBATCH --time=${flags.time ?? minutes}
#SBATCH --output=${name}-%a.log
${partition ? `#SBATCH --partition=${partition}\n` : ''}# Submit this with sbatch. When every task has ended:
#   rackbench import ${name}-shards/*.rackbundle
set -eu
mkdir -p ${name}-shards
exec ${command.map(quoted).join(' ')} \\
  --shard "$SLURM_ARRAY_TASK_ID/${shards}" --jobs "\${SLURM_CPUS_PER_TASK:-${cpus}}" \\
  --output "${name}-shards/$SLURM_ARRAY_TASK_ID-of-${shards}.rackbundle"
`;
  if (output) await writeFileAtomic(output, script, { mode: 0o755 });
  else process.stdout.write(script);
}
