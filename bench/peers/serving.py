"""The system of serving.yaml in plain Python: one step at a time, and one record for each block.

Usage: serving.py REQUESTS
"""
import heapq
import itertools
import json
import math
import random
import sys
import time
from collections import OrderedDict, deque

RATE, REPLICAS, KEYS, SKEW, PREFIX = 40, 8, 300, 0.7, 3000
STEP, PER_TOKEN, PER_CONTEXT = 6.7e-3, 18e-6, 51e-9
BATCH_TOKENS, BATCH_REQUESTS, BLOCK, BLOCKS = 8192, 1024, 16, 420000 // 16


class Request:
    def __init__(self, number, arrived, key):
        self.number, self.arrived, self.key = number, arrived, key
        self.known = PREFIX + max(1, round(random.lognormvariate(math.log(200), math.log(10) / 2.3263)))
        self.left = max(1, round(random.expovariate(1 / 250)))
        self.computed = self.full = 0
        self.blocks = []
        self.first_token = None

    def text(self, block):
        return (self.key if block < PREFIX // BLOCK else -self.number, block)


class Replica:
    def __init__(self):
        self.waiting, self.running = deque(), []
        self.unused, self.freed = list(range(BLOCKS)), OrderedDict()
        self.holders, self.texts, self.cached = [0] * BLOCKS, [None] * BLOCKS, {}
        self.is_busy = False

    def free(self):
        return len(self.unused) + len(self.freed)

    def match(self, request):
        hits = []
        for number in range((request.known - 1) // BLOCK):
            block = self.cached.get(request.text(number))
            if block is None:
                break
            hits.append(block)
        return hits

    def compute(self, request, tokens):
        request.computed += tokens
        while len(request.blocks) * BLOCK < request.computed:
            block = self.unused.pop() if self.unused else self.freed.popitem(last=False)[0]
            self.cached.pop(self.texts[block], None)
            self.texts[block], self.holders[block] = None, 1
            request.blocks.append(block)
        while (request.full + 1) * BLOCK <= request.computed:
            block, text = request.blocks[request.full], request.text(request.full)
            self.texts[block], self.cached[text] = text, block
            request.full += 1

    def leave(self, request):
        for block in reversed(request.blocks):
            self.holders[block] -= 1
            if self.holders[block] == 0 and self.texts[block]:
                self.freed[block] = None
            elif self.holders[block] == 0:
                self.unused.append(block)
        request.blocks = []
        self.running.remove(request)

    def begin_step(self):
        """Returns how long the step takes."""
        left, has_preempted = BATCH_TOKENS, False
        for request in self.running:
            tokens = min(request.known - request.computed, left)
            lacking = -(-(request.computed + tokens) // BLOCK) - len(request.blocks)
            while lacking and request.blocks and lacking > self.free():
                self.waiting.appendleft(self.running[-1])
                self.leave(self.running[-1])
                has_preempted = True
            if request.blocks:
                self.compute(request, tokens)
                left -= tokens
        while self.waiting and left and len(self.running) < BATCH_REQUESTS and not has_preempted:
            request = self.waiting[0]
            hits = self.match(request)
            if -(-request.known // BLOCK) - sum(self.holders[block] > 0 for block in hits) > self.free():
                break
            for block in hits:
                self.holders[block] += 1
                self.freed.pop(block, None)
            request.blocks, request.full, request.computed = hits, len(hits), len(hits) * BLOCK
            tokens = min(request.known - request.computed, left)
            self.compute(request, tokens)
            left -= tokens
            self.running.append(self.waiting.popleft())
        return STEP + PER_TOKEN * (BATCH_TOKENS - left) + PER_CONTEXT * sum(each.computed for each in self.running)

    def end_step(self, now):
        """Returns the requests that have ended."""
        ended = []
        for request in self.running:
            if request.computed == request.known:
                request.known += 1
                request.left -= 1
                request.first_token = request.first_token or now
                if request.left == 0:
                    ended.append(request)
        for request in ended:
            self.leave(request)
        return ended


def prefix_score(replicas, request):
    queues = [len(replica.waiting) for replica in replicas]
    least, most = min(queues), max(queues)

    def score(replica):
        cached = len(replica.match(request)) * BLOCK / request.known
        queue = 1 if most == least else (most - len(replica.waiting)) / (most - least)
        return (3 * cached + 2 * replica.free() / BLOCKS + 2 * queue, random.random())

    return max(replicas, key=score)


def simulate(requests):
    replicas = [Replica() for _ in range(REPLICAS)]
    weights = list(itertools.accumulate(key**-SKEW for key in range(1, KEYS + 1)))
    order, events, arrived, first_tokens = itertools.count(), [(0, -1, None)], 0, 0
    while events:
        now, _, replica = heapq.heappop(events)
        if replica is None:
            arrived += 1
            request = Request(arrived, now, random.choices(range(KEYS), cum_weights=weights)[0])
            if arrived < requests:
                heapq.heappush(events, (now + random.expovariate(RATE), next(order), None))
            replica = prefix_score(replicas, request)
            replica.waiting.append(request)
            if replica.is_busy:
                continue
        else:
            first_tokens += sum(each.first_token - each.arrived for each in replica.end_step(now))
        replica.is_busy = bool(replica.running or replica.waiting)
        if replica.is_busy:
            heapq.heappush(events, (now + replica.begin_step(), next(order), replica))
    return first_tokens / requests


random.seed(1)
count, start = int(sys.argv[1]), time.process_time()
mean = simulate(count)
print(json.dumps({"tasksPerSecond": count / (time.process_time() - start), "meanFirstToken": mean}))
