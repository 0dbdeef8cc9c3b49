"""Runs approximate majority from an even split until all agents agree, with ppsim or batss, and prints its totals as JSON.

Usage: majority.py PEER AGENT_COUNT SEED...

`seconds` covers constructing and running each simulation. It leaves out starting Python, the imports and one small
run that warms up the library.
"""

import importlib
import json
import sys
import time

WARMUP_AGENT_COUNT = 1000

peer_name = sys.argv[1]
agent_count = int(sys.argv[2])
seeds = [int(seed) for seed in sys.argv[3:]]
peer = importlib.import_module(peer_name)


def run_ppsim(count: int, seed: int) -> float:
    """Returns the number of interactions until the configuration is silent. A unit of time has `count` of them."""
    rule = {("A", "B"): ("U", "U"), ("A", "U"): ("A", "A"), ("B", "U"): ("B", "B")}
    simulation = peer.Simulation({"A": count // 2, "B": count // 2}, rule, seed=seed)
    simulation.run(timer=False)
    return simulation.time * count


def run_batss(count: int, seed: int) -> float:
    """Like `run_ppsim`. Each unordered pair meets at the rate 1 / `count`, which converts time to interactions."""
    a, b, u = peer.species("A B U")
    reactions = [a + b >> 2 * u, a + u >> 2 * a, b + u >> 2 * b]
    simulation = peer.Simulation({a: count // 2, b: count // 2}, reactions, seed=seed)
    simulation.run(lambda counts: count in counts.values(), timer=False)
    return simulation.time * (count - 1) / 2


run_to_consensus = {"ppsim": run_ppsim, "batss": run_batss}[peer_name]
run_to_consensus(WARMUP_AGENT_COUNT, 0)
start_time = time.perf_counter()
step_count = sum(run_to_consensus(agent_count, seed) for seed in seeds)
print(json.dumps({"seconds": time.perf_counter() - start_time, "steps": step_count}))
