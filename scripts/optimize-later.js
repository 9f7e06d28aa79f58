// Loaded before the linters and the type checker. They run much code a few times, and optimizing it costs more than it saves.
import { setFlagsFromString } from 'node:v8';

// Node 20's V8 counts bytecode, and later ones count calls.
const countsBytecode = process.versions.v8.startsWith('11.3.');
setFlagsFromString(countsBytecode ? '--interrupt-budget=1300000' : '--invocation-count-for-turbofan=40000');
