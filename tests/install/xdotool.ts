// Works the system's own windows, which Playwright cannot reach.
import { execFileSync } from 'node:child_process';

export const xdotool = (...args) => execFileSync('xdotool', args, { timeout: 60_000 });

/** Waits until a window with a title like this is visible, and then runs further commands on it. */
export const whenShown = (title, ...commands) =>
  xdotool('search', '--sync', '--onlyvisible', '--name', title, ...commands);
