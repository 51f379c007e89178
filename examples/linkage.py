"""Deceptive traps with their bits scattered: the classic GA fails, and the default learns which bits belong
together.
"""

from gallery import save
from matplotlib import pyplot as plt

import simplega as sg

problem = sg.problems.trap(105, 7, shuffle=1)
classic = problem.solve(algorithm=sg.GA(200, sg.Tournament(3), elitism=1), max_evaluations=50_000, seed=1)
*_, last = sg.evolve(problem.objective, problem.space, vectorized=True, max_evaluations=50_000, seed=1)
print(f"classic GA {classic.value}, default {last.best.value}, optimum {problem.optimum}")

figure, panels = plt.subplots(1, 3, figsize=(15, 4.4), layout="constrained")
for name, run, style in (("default", last, "-"), ("classic GA", classic, "--")):
    panels[0].plot(run.history.evaluations, run.history.best_ever, style, label=name)
panels[0].set(xlabel="evaluations", ylabel="best ever", title="15 traps of 7 bits")
panels[0].legend()
sg.plots.linkage(last, panels[1], grouped=False).set_title("The dependence learned")
sg.plots.linkage(last, panels[2]).set_title("The same, grouped by the linkage tree")
save(figure, "linkage")
