"""The random walk of walk.cog in plain Python: what a script's own model competes with.

Usage: walk.py TRIALS_PER_PAIR
Prints: mean steps a trial, then nanoseconds a step.
"""
import math
import random
import sys
import time


def respond(left, right, bound, rng):
    evidence = steps = 0.0
    while abs(evidence) < bound:
        evidence += math.log(right / left) + rng.gauss()
        steps += 1
    return evidence > 0, steps


trials, rng = int(sys.argv[1]), random.Random(1)
pairs = [(l, r) for l in range(1, 10) for r in range(1, 10) if l != r]
start = time.perf_counter()
total = sum(respond(l, r, 5, rng)[1] for l, r in pairs for _ in range(trials))
print(total / len(pairs) / trials, (time.perf_counter() - start) / total * 1e9)
