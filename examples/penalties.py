"""Every way of handling constraints, on two CEC problems and a knapsack, beside the default algorithm."""

from gallery import save
from matplotlib import pyplot as plt

import simplega as sg

methods = {shape: sg.Penalty(shape) for shape in ("constant", "logarithmic", "linear", "quadratic", "exponential")} | {
    "death": sg.DeathPenalty(),
    "dynamic": sg.DynamicPenalty(),
    "adaptive": sg.AdaptivePenalty(),
    "feasibility rules": sg.FeasibilityRules(),
    "stochastic ranking": sg.StochasticRanking(),
    "epsilon levels": sg.EpsilonLevels(100),
}
configurations = {name: sg.GA(50, sg.Tournament(3), elitism=1, penalty=method) for name, method in methods.items()}
problems = [sg.problems.g06(), sg.problems.g08(), sg.problems.random_knapsack()]
study = sg.compare(problems, configurations | {"default algorithm": None}, seeds=15, max_evaluations=10_000, n_jobs=-1)
print(study.summary())

figure, panels = plt.subplots(1, 3, figsize=(15, 6), layout="constrained")
for problem, axes in zip(problems, panels):
    study.plot("box", problem.name, axes)
save(figure, "penalties")

g08 = problems[1]
result = g08.solve(generations=12, seed=1)
figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4.4), layout="constrained")
sg.plots.landscape(g08.objective, result, left, g08.constraints, vectorized=True, window=[(0.8, 2.2), (2.8, 5.2)])
forgiving = sg.GA(
    100, sg.Everyone(), variation=sg.Differential(), replacement=sg.OneToOne(), penalty=sg.EpsilonLevels(100)
)
approach = sg.problems.g11().solve(algorithm=forgiving, generations=150, seed=1)
sg.plots.objective_against_violation(approach, right).set_title("g11: an equality, under a shrinking tolerance")
left.set_xlabel("x[0] of g08")
save(figure, "constraints")
