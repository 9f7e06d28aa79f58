// Preloaded into a measured process, which then appends its id and peak memory in kB to the file `RACKBENCH_PEAKS`.
import { appendFileSync, readFileSync } from 'node:fs';

function note() {
  // On Linux, a child's maxRSS starts at the size of its parent.
  const peak =
    process.platform === 'linux'
      ? /VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]
      : process.resourceUsage().maxRSS;
  appendFileSync(process.env.RACKBENCH_PEAKS, `${process.pid} ${peak}\n`);
}

// A worker notes it before every reply, since it may be killed after its last.
const { send } = process;
if (send) process.send = (message) => ('progress' in message || note(), send.call(process, message));
else process.on('exit', note);
