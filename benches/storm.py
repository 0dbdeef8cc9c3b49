"""Checks a model of `tenure check --prism` with Storm, and prints its values as JSON.

`seconds` and `megabytes` are the CPU time and the peak memory after building the model and computing the convergence
times. The holding and stabilization times come after that, and are not timed.
"""

import json
import math
import re
import resource
import sys

import stormpy

model_path = sys.argv[1]
program = stormpy.parse_prism_program(model_path)
model = stormpy.build_model(program)


def compute_times(formula: str) -> stormpy.ExplicitQuantitativeCheckResult:
    return stormpy.model_checking(model, stormpy.parse_properties(formula, program)[0])


def encode_time(time: float) -> str | float:
    return "infinite" if math.isinf(time) else time


worst_convergence = compute_times('R=? [ F "safe" ]').get_max()
usage = resource.getrusage(resource.RUSAGE_SELF)

least_holding = math.inf
for label in model.labeling.get_labels():
    if label.startswith("leader_"):
        safe_states = model.labeling.get_states("safe") & model.labeling.get_states(label)
        if safe_states.get_number_of_set_bits() > 0:
            times = compute_times(f'R=? [ F !"{label}" ]')
            least_holding = min(least_holding, min(times.get_value(state) for state in safe_states))

with open(model_path, encoding="utf-8") as model_file:
    stabilization_formula = re.search("Stabilization time: (.*)", model_file.read())[1]

print(
    json.dumps(
        {
            "seconds": usage.ru_utime + usage.ru_stime,
            "megabytes": usage.ru_maxrss * 1024 / 1e6,
            "configurations": model.nr_states,
            "worst_convergence": encode_time(worst_convergence),
            "least_holding": encode_time(least_holding),
            "worst_stabilization": encode_time(compute_times(stabilization_formula).get_max()),
        }
    )
)
