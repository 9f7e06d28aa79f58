import { defineConfig } from 'vitest/config';

export default defineConfig({
  // The default leaves a core idle, which on a two-core CI machine is half of it.
  test: { include: ['tests/**/*.test.ts'], testTimeout: 120_000, maxWorkers: '100%' },
});
