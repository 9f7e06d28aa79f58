// A replica's rules, written as plainly as possible: one step at a time, and one record for each block.

/** `requests` have `atNs`, `text` (a word for each token of the prompt), `output`, and perhaps `cancelAtNs`. */
export function stepByStep(requests, options) {
  const { step, perToken, perRequest, perContext, batchTokens, batchRequests, block, prefixCache } = options;
  const capacity = Math.floor((options.cacheTokens ?? Infinity) / block);
  const all = requests.map((request, id) => ({ ...request, id, made: 0, computed: 0, blocks: [], cached: null }));
  const [coming, waiting, running, queue, byText] = [[...all], [], [], [], new Map()];
  let [nowNs, unused, preemptions] = [0, capacity, 0];
  const known = (request) => request.text.length + request.made;
  const textOf = ({ text, id }, number) => `${text[(number + 1) * block - 1] ?? `output ${id}`} ${number}`;
  const lacking = (request, tokens) => Math.ceil(tokens / block) - request.blocks.length;

  function take() {
    if (unused > 0) unused--;
    else byText.delete(queue.shift().text);
    return { holders: 1 };
  }

  function compute(request, tokens) {
    request.computed += tokens;
    while (lacking(request, request.computed) > 0) request.blocks.push(take());
    for (let number = 0; prefixCache && (number + 1) * block <= request.computed; number++) {
      const own = request.blocks[number];
      if (!own.text) byText.set((own.text = textOf(request, number)), own);
    }
    return tokens;
  }

  function leave(request) {
    for (const each of request.blocks.splice(0).reverse()) {
      if (--each.holders > 0) continue;
      if (each.text) queue.push(each);
      else unused++;
    }
    running.splice(running.indexOf(request), 1);
  }

  function admit(request) {
    const hits = [];
    while ((hits.length + 1) * block <= known(request) && byText.has(textOf(request, hits.length)))
      hits.push(byText.get(textOf(request, hits.length)));
    const shared = hits.filter(({ holders }) => holders > 0).length;
    if (lacking(request, known(request)) - shared > unused + queue.length) return false;
    for (const hit of hits) if (hit.holders++ === 0) queue.splice(queue.indexOf(hit), 1);
    request.blocks = hits;
    request.computed = Math.min(hits.length, Math.floor((known(request) - 1) / block)) * block;
    request.cached ??= request.computed;
    running.push(waiting.shift());
    return true;
  }

  const isCancelled = ({ cancelAtNs = Infinity }) => cancelAtNs <= nowNs;
  while (coming.length + waiting.length + running.length > 0) {
    if (waiting.length + running.length === 0) nowNs = Math.max(nowNs, coming[0].atNs);
    while (coming[0]?.atNs <= nowNs) waiting.push(coming.shift());
    waiting.splice(0, Infinity, ...waiting.filter((request) => !isCancelled(request)));
    const before = preemptions;
    let left = batchTokens;
    for (const request of running) {
      const tokens = Math.min(known(request) - request.computed, left);
      while (running.includes(request) && lacking(request, request.computed + tokens) > unused + queue.length) {
        waiting.unshift(running.at(-1));
        leave(running.at(-1));
        preemptions++;
      }
      if (running.includes(request)) left -= compute(request, tokens);
    }
    while (preemptions === before && left > 0 && running.length < batchRequests && waiting[0] && admit(waiting[0]))
      left -= compute(running.at(-1), Math.min(known(running.at(-1)) - running.at(-1).computed, left));
    if (running.length === 0) continue;

    const context = running.reduce((sum, { computed }) => sum + computed, 0);
    nowNs += step + perToken * (batchTokens - left) + perRequest * running.length + perContext * context;
    for (const request of running.filter(isCancelled).sort((a, b) => a.cancelAtNs - b.cancelAtNs)) leave(request);
    for (const request of running.filter((each) => each.computed === known(each))) {
      request.firstAtNs ??= nowNs;
      if (++request.made < request.output) continue;
      request.endNs = nowNs;
      leave(request);
    }
  }
  return {
    ends: all.map(({ firstAtNs, endNs }) => (endNs ? [firstAtNs, endNs] : null)),
    cached: all.reduce((sum, { cached }) => sum + cached, 0),
    output: all.reduce((sum, { made }) => sum + made, 0),
    preemptions,
  };
}
