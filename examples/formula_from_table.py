"""Find the period of a pendulum from simulated measurements with 1% noise."""

import numpy as np
from gallery import save
from matplotlib import pyplot as plt

import simplega as sg

rng = np.random.default_rng(0)
X = rng.uniform([0.2, 1.6, 0.1], [3, 25, 5], (400, 3))
period = 2 * np.pi * np.sqrt(X[:, 0] / X[:, 1]) * rng.normal(1, 0.01, 400)

result = sg.regress(X[:300], period[:300], names=["length", "gravity", "mass"], max_evaluations=500, seed=1)
print(result.front_table(), result, sep="\n\n")

figure, panels = plt.subplots(1, 3, figsize=(15, 4.4), layout="constrained")
sg.plots.predicted_against_actual(result.x, X[300:], period[300:], panels[0], "period")
sg.plots.residuals(result.x, X[300:], period[300:], panels[1], "period")
sg.plots.size_against_error(result, panels[2])
figure.suptitle(f"period = {result.x}")
save(figure, "regression")
