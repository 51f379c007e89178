"""Success rates of tree GP on the examples' problems, beside DEAP at the same settings. Uses every core."""

import operator

import common
import numpy as np
from joblib import Parallel, delayed
from trees import deap_logic, deap_run, koza

import simplega as sg
from simplega.programs.primitives import BUILT_IN


def deap_succeeds(task, seed):
    trees = task.trees
    if all(function.bitwise for function in trees.functions):
        functions, error = deap_logic(task, words=True)
        return deap_run(functions, trees, error, task.population_size, 50, seed, lambda program: error(program) == 0)
    names = {"+": "add", "-": "sub", "*": "mul"}
    functions = {names.get(each.name, each.name): (each.function, each.arity) for each in trees.functions}
    functions |= {name: (getattr(operator, name), 2) for name in names.values() if name in functions}

    def errors(program):
        with np.errstate(all="ignore"):
            return np.nan_to_num(np.abs(program(*task.cases.X.T) - task.cases.y), nan=1e300, posinf=1e300)

    def solved(program):
        return errors(program).max() <= koza.TOLERANCE

    return deap_run(functions, trees, lambda program: errors(program).sum(), task.population_size, 50, seed, solved)


if __name__ == "__main__":
    common.header("problem", "population", "seeds", "DEAP", "simplega")
    tasks = [
        koza.sum_of_squares(),
        koza.exclusive_or(),
        koza.mixed_expression(),
        koza.factorial(),
        koza.quartic(),
        koza.multiplexer(2),
        koza.even_parity(3),
        koza.multiplexer(3),
    ]
    for task in tasks:
        seeds = 6 if task.name == "11-multiplexer" else 100
        study = sg.compare(task.problem, {"GP": sg.GA(task.population_size)}, seeds, n_jobs=-1, **task.options)
        has_loop = BUILT_IN["loop"] in task.trees.functions
        theirs = (
            "has no loop"
            if has_loop
            else sum(Parallel(-1)(delayed(deap_succeeds)(task, seed) for seed in range(seeds)))
        )
        common.row(task.name, task.population_size, seeds, theirs, study.runs()["stop_reason"].count("target"))
