"""Studies whose runs end as a test needs them to."""

import simplega as sg


def made_up(problems, direction="minimize"):
    """A study whose runs end at given values, by problem and configuration. None is infeasible."""
    first = next(iter(problems.values()))
    stated = [sg.Problem(name, abs, sg.Integer(0, 9), direction, [sg.Constraint(abs, upper=9)]) for name in problems]
    study = sg.compare(stated, dict.fromkeys(first, sg.GA(2)), len(next(iter(first.values()))), generations=0)
    for record in study.records:
        value = problems[record.problem][record.configuration][record.seed]
        record.value, record.feasible, record.violation = value or 0.0, value is not None, float(value is None)
        record.chromosome = record.configuration
    return study.at(10**6)
