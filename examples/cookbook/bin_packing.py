"""Bin packing. The GA orders the items, and each goes into the first bin that has room."""

import numpy as np

import simplega as sg

CAPACITY, FULL_BINS = 100, 8
# The items are cut from full bins, so the fewest that can hold them is known.
PAIRS = np.random.default_rng(0).integers(26, 38, (FULL_BINS, 2)).tolist()
SIZES = [size for pair in PAIRS for size in (*pair, CAPACITY - sum(pair))]


def first_fit(sizes):
    bins = []
    for size in sizes:
        if not (home := next((each for each in bins if sum(each) + size <= CAPACITY), [])):
            bins.append(home)
        home.append(size)
    return bins


def fullness(sizes):
    """Most orders need equally many bins. Squaring tells them apart, in favour of bins that are nearly full."""
    bins = first_fit(sizes)
    return sum((sum(each) / CAPACITY) ** 2 for each in bins) / len(bins)


def draw(sizes, axes):
    for number, each in enumerate(first_fit(sizes), start=1):
        bars = axes.bar(number, each, bottom=np.cumsum(each) - each, color="lightblue", edgecolor="black")
        axes.bar_label(bars, label_type="center")
    axes.set(xlim=(0.4, FULL_BINS + 2.6), ylim=(0, CAPACITY), xlabel="bin", ylabel="load")


algorithm = sg.GA(
    100,
    sg.Tournament(3),
    crossover=sg.PartiallyMapped(),
    mutation=sg.SwapMutation(),
    replacement=sg.Plus(distinct=True),
)
film = sg.lab.Animation("bin_packing.gif", draw=draw)
result = sg.maximize(
    fullness, sg.Permutation(SIZES), algorithm=algorithm, target=1, generations=300, watch=film, seed=1
)
print(bins := first_fit(result.x))

assert len(bins) == FULL_BINS < len(first_fit(sorted(SIZES, reverse=True)))  # It beats the largest first.
