import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type Reporter, type TestSpecification } from 'vitest/node';
import { bundledSource } from './scripts/bundled-source.js';

/** Names each test that this machine skipped, which in CI is a failure. */
const skippedTests: Reporter = {
  onTestRunEnd(modules) {
    const unfiltered = modules.filter(({ project }) => !project.globalConfig.testNamePattern);
    for (const { fullName } of unfiltered.flatMap(({ children }) => [...children.allTests('skipped')])) {
      console.error(`SKIPPED ${fullName}`);
      if (process.env.CI) process.exitCode = 1;
    }
  },
};

/** Files that start processes take longest, whatever their size. If one came last, it would leave a core idle. */
class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isSlow = ({ moduleId, project }: TestSpecification): boolean =>
      project.name === 'bundled' && /\/tests\/(cli|workbench|examples)\//.test(moduleId);
    const sorted = await super.sort(files);
    return [...sorted.filter(isSlow), ...sorted.filter((file) => !isSlow(file))];
  }
}

const files = readdirSync('tests', { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.ts'))
  .map((name) => `tests/${name.replaceAll('\\', '/')}`);
const textOf = (file: string): string => readFileSync(file, 'utf8');
const tests = files.filter((file) => file.endsWith('.test.ts'));
/** Only a module that Vitest loads itself can be replaced. */
const mocking = tests.filter((file) => textOf(file).includes('vi.mock('));
const testTimeout = 240_000;

export default defineConfig({
  test: {
    // The default leaves a core idle, which on a two-core CI machine is half of it.
    maxWorkers: '100%',
    sequence: { sequencer: SlowFirst },
    reporters: ['default', skippedTests],
    projects: [
      {
        plugins: [await bundledSource(files.map(textOf))],
        test: { name: 'bundled', include: tests, exclude: mocking, isolate: false, testTimeout },
      },
      { test: { name: 'mocking', include: mocking, testTimeout } },
    ],
  },
});
