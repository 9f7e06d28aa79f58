/** The built-in policy, draw for draw: Floyd's sampling, with ties broken at random. */
export const POWER_OF_D = `
function pick(nodes) {
  const sampled = [];
  let best, least = Infinity, ties = 0;
  for (let size = nodes.length - params.d + 1; size <= nodes.length; size++) {
    let node = nodes[random.below(size)];
    if (sampled.includes(node)) node = nodes[size - 1];
    sampled.push(node);
    const held = view.held(node);
    if (held > least) continue;
    ties = held < least ? 1 : ties + 1;
    if (ties > 1 && random.below(ties) > 0) continue;
    best = node;
    least = held;
  }
  return best;
}`;
