"""The first example of every textbook: maximise x^2 on 0 to 31 with five bits."""

from gallery import save
from matplotlib import pyplot as plt

import simplega as sg


def square(x):
    return x**2


textbook = sg.GA(
    population_size=4, selection=sg.Roulette(), crossover=sg.NPoint(1), crossover_rate=1.0, mutation=sg.BitFlip(0.02)
)
result = sg.maximize(
    square, sg.Integer(0, 31), algorithm=textbook, initial=["01101", "11000", "01000", "10011"], generations=30, seed=1
)
print(result)

figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4), layout="constrained")
sg.plots.convergence(result, left)
sg.plots.landscape(square, result, right)
save(figure, "x_squared")
