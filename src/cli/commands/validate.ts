import { counted } from '../../analysis/format';
import { toFailure } from '../../workbench/errors';
import { loadScenario, type ScenarioFlags } from '../scenario-input';

export async function validate(files: string[], flags: ScenarioFlags): Promise<void> {
  for (const file of files) {
    try {
      const plan = (await loadScenario(file, flags))?.plan;
      if (!plan) continue;
      const tasks = plan.replications * plan.points.reduce((total, { outline }) => total + outline.expectedTasks, 0);
      const rounded = Math.round(Number(tasks.toPrecision(2)));
      console.log(
        `${file}: valid; ${counted(plan.points.length * plan.replications, 'run')}, about ${counted(rounded, 'task')}`,
      );
    } catch (error) {
      console.error(toFailure(error).message);
      process.exitCode = 2;
    }
  }
}
