"""Michalewicz's two functions under the textbook GA: landscapes, diversity, the bits, and an animation."""

from gallery import FOLDER, save
from matplotlib import pyplot as plt

import simplega as sg

one, two = sg.problems.michalewicz_1d(), sg.problems.michalewicz_2d()
algorithm = sg.GA(50, crossover_rate=0.25, mutation=sg.BitFlip(0.01))
first = one.solve(algorithm=algorithm, generations=25, seed=1, watch=sg.lab.Animation(FOLDER / "michalewicz.gif"))
second = two.solve(algorithm=algorithm, generations=150, seed=1)
print(first, second, sep="\n\n")

figure, panels = plt.subplots(2, 2, figsize=(11, 8), layout="constrained")
sg.plots.landscape(one.objective, first, panels[0, 0], vectorized=True)
sg.plots.landscape(two.objective, second, panels[0, 1], vectorized=True)
sg.plots.diversity(second, panels[1, 0]).set_title("Two variables: diversity falls")
sg.plots.bit_matrix(second, panels[1, 1]).set_title("Two variables: the last population")
save(figure, "michalewicz")
