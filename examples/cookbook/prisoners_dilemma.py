"""The repeated prisoner's dilemma. Everyone plays everyone, so fitness depends on the company."""

import functools
import statistics

import numpy as np

import simplega as sg

ROUNDS = 30
#: By my move and theirs: 0 is to defect, and 1 to cooperate.
PAYOFF = [[1, 5], [0, 3]]
#: A strategy is five moves: the first, and one for each outcome of the round before, my own move being named first.
OCCASIONS = ["first", "after D, D", "after D, C", "after C, D", "after C, C"]
TIT_FOR_TAT, ALWAYS_DEFECT = (1, 0, 1, 0, 1), (0, 0, 0, 0, 0)


@functools.cache
def score(own, other):
    mine, theirs, total = own[0], other[0], 0
    for _ in range(ROUNDS):
        total += PAYOFF[mine][theirs]
        mine, theirs = own[1 + 2 * mine + theirs], other[1 + 2 * theirs + mine]
    return total


def round_robin(population):
    everyone = [tuple(strategy.tolist()) for strategy in population.x]
    return [sum(score(own, other) for other in everyone) for own in everyone]


def report(strategy):
    """The objective only shows progress, against two fixed opponents. Selection goes by the round robin."""
    return score(tuple(strategy), TIT_FOR_TAT) + score(tuple(strategy), ALWAYS_DEFECT)


def draw(strategy, axes):
    axes.bar(OCCASIONS, 1, color=np.where(strategy, "tab:blue", "tab:red"))
    axes.set(yticks=[], xlabel="blue: cooperate    red: defect")


# Defectors often take over first. It takes time, and mutants, before those who return a favour meet each other.
algorithm = sg.GA(100, sg.Tournament(3), mutation=sg.BitFlip(0.03), fitness=round_robin)
film = sg.lab.Animation("prisoners_dilemma.gif", draw=draw)
result = sg.maximize(report, sg.Bits(5), algorithm=algorithm, generations=256, watch=film, seed=1)
per_round = np.mean(round_robin(result.population)) / (100 * ROUNDS)
print(f"{per_round:.2f} a round; the commonest strategy is {statistics.mode(result.population.bits)}")

assert report(TIT_FOR_TAT) == 3 * ROUNDS + ROUNDS - 1  # It is cheated only once.
assert per_round > 2.5  # Cooperation has evolved: it pays 3, where random play pays 2.25 and defection 1.
