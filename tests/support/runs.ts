import { comparison } from '../../src/analysis/comparison';
import { groupRuns } from '../../src/analysis/groups';
import { diagnose } from '../../src/analysis/statistics/diagnosis';
import { simulate } from '../../src/engine/run';
import { currentVersion } from '../../src/engine/versions';
import { readScenario } from '../../src/scenario/read';

/** Runs an experiment in this process, and gives its runs as the store would. */
export function finishedRuns(settings, experiment = 1, name = 'test') {
  const { plan, diagnostics } = readScenario(JSON.stringify(settings));
  if (!plan) throw new Error(diagnostics[0].message);
  return plan.points.flatMap(({ params, settings: own, scenario, outline }, index) => {
    const point = { experiment, name, index, params, settings: own };
    return Array.from({ length: plan.replications }, (_, replication) => {
      const { summary, ...details } = simulate(scenario, replication);
      const diagnosis = diagnose(scenario, outline, details);
      return {
        point,
        replication,
        summary: { ...summary, wallSeconds: 0, engineVersion: currentVersion(scenario), diagnosis },
        details: () => details,
      };
    });
  });
}

export function compared(runs, choices = {}) {
  const view = comparison.parse(choices);
  return [groupRuns(runs, view), view] as const;
}
