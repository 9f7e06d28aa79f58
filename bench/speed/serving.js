// Model servers. Each export is a group of rows.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { exponential, inTurns, peer, perSecond, simulate, thousands } from './tools.js';

const SERVING = parse(readFileSync(peer('serving.yaml'), 'utf8'));
const PEER_REQUESTS = 12_000;

/** A tenth of the output, so that the usual one has ten times as much at the same rate. */
function shortAnswers() {
  const [client] = SERVING.clients;
  return { ...SERVING, clients: [{ ...client, tokens: { ...client.tokens, output: exponential(25) } }] };
}

export async function* serving() {
  let peerSaid;
  const [usual, short, python] = await inTurns(3, perSecond(SERVING), perSecond(shortAnswers()), () => {
    peerSaid = JSON.parse(execFileSync('python3', [peer('serving.py'), String(PEER_REQUESTS)]));
    return peerSaid.tasksPerSecond;
  });
  yield {
    what: 'Model servers: requests per second over plain Python',
    value: usual / python,
    least: 50,
    from: `${thousands(usual)}, ${thousands(python)}`,
  };
  const ours = (await simulate({ ...SERVING, duration: `${PEER_REQUESTS / 40}s` })).timings.firstToken.mean;
  yield {
    what: "Model servers: mean first-token time over that peer's",
    value: ours / peerSaid.meanFirstToken,
    from: [ours, peerSaid.meanFirstToken].map((seconds) => `${(seconds * 1e3).toFixed(1)} ms`).join(', '),
  };
  yield {
    what: 'Model servers: cost per request with ten times the output',
    value: short / usual,
    most: 3,
    from: `${thousands(usual)}, ${thousands(short)}`,
  };
  const [brief, long] = [
    await simulate({ ...SERVING, duration: '1h' }),
    await simulate({ ...SERVING, duration: '10h' }),
  ];
  yield {
    what: 'Model servers: peak memory of a run ten times as long',
    value: long.peakMegabytes / brief.peakMegabytes,
    most: 1.2,
    from: `${long.peakMegabytes} MB, ${brief.peakMegabytes} MB`,
  };
}
