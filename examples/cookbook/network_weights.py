"""The weights of a small network, with no gradients. It learns XOR, which no single neuron can."""

import numpy as np

import simplega as sg

INPUTS, WANTED = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
HIDDEN = 3


def output(weights, inputs):
    into_hidden, biases, out_of_hidden, bias = np.split(weights, [2 * HIDDEN, 3 * HIDDEN, 4 * HIDDEN])
    hidden = np.tanh(inputs @ into_hidden.reshape(2, HIDDEN) + biases)
    return 1 / (1 + np.exp(-(hidden @ out_of_hidden + bias)))


def error(weights):
    return np.mean((output(weights, INPUTS) - WANTED) ** 2)


def draw(weights, axes):
    plane = np.stack(np.meshgrid(*[np.linspace(-0.5, 1.5, 100)] * 2), axis=-1)
    axes.imshow(output(weights, plane), extent=(-0.5, 1.5) * 2, origin="lower", cmap="coolwarm", vmin=0, vmax=1)
    axes.scatter(*INPUTS.T, c=WANTED, s=200, cmap="coolwarm", edgecolors="white", linewidths=2)
    axes.set(xticks=[0, 1], yticks=[0, 1], xlabel=f"blue: 0    red: 1    error {error(weights):.4f}")


space = [sg.Real(-5, 5)] * (4 * HIDDEN + 1)
algorithm = sg.GA(100, sg.Tournament(3), crossover=sg.Blend(), mutation=sg.Gaussian(), elitism=1)
film = sg.lab.Animation("network_weights.gif", draw=draw)
result = sg.minimize(error, space, algorithm=algorithm, target=1e-4, generations=200, watch=film, seed=1)
print(result)

assert np.allclose(output(result.x, INPUTS), INPUTS[:, 0] ^ INPUTS[:, 1], atol=0.05)
