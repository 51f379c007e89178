"""For each task of each lab, two unusual right answers and three wrong ones, as a student would type them.

Each is run after the lecturer's own answers, so it need only give what differs.
"""

WHEEL = """
def roulette(fitness, n):
    picks = []
    for _ in range(n):
        spin, index = random.random() * sum(fitness), 0
        while spin >= fitness[index]:
            spin, index = spin - fitness[index], index + 1
        picks.append(index)
    return picks
"""
WHEEL_OF_ARRAYS = "roulette = lambda fitness, n, rng: rng.choice(len(fitness), n, p=fitness / fitness.sum())"
WORST = "roulette = lambda fitness, n: [fitness.index(min(fitness))] * n"
CUT_IN_PLACE = """
def crossover(a, b):
    cut = random.randint(1, len(a) - 1)
    a[cut:], b[cut:] = b[cut:], a[cut:]
"""
ONE_CHILD = "crossover = lambda a, b: a[: (cut := random.randrange(1, len(a)))] + b[cut:]"
NO_CROSSOVER = "crossover = lambda a, b: (a, b)"
FLIP_TEXT = "mutate = lambda bits, rate: ''.join('10'['01'.index(b)] if random.random() < rate else b for b in bits)"
FLIP_ARRAY = "mutate = lambda bits, rate, rng: bits ^ (rng.random(bits.size) < rate)"
FLIP_ALL = "mutate = lambda bits, rate: [1 - b for b in bits] if random.random() < rate else bits"

NO_REPLACEMENT = """
tournament = lambda fitness, n: [max(random.sample(range(len(fitness)), 2), key=fitness.__getitem__) for _ in range(n)]
"""
LOSER = NO_REPLACEMENT.replace("max", "min")

GRAY_TABLE = """
codes = [""]
for _ in range(5):
    codes = ["0" + code for code in codes] + ["1" + code for code in reversed(codes)]
encode, decode = (lambda x: codes[x]), (lambda code: codes.index(code))
"""
GRAY_LISTS = """
encode = lambda x: [(x >> place ^ x >> place + 1) & 1 for place in (4, 3, 2, 1, 0)]
decode = lambda code: sum(sum(code[: at + 1]) % 2 << 4 - at for at in range(5))
"""
GRAY_ARRAYS = """
import numpy as np
encode = lambda x: (x ^ x >> 1) >> np.arange(4, -1, -1) & 1
decode = lambda code: code.cumsum() % 2 @ [16, 8, 4, 2, 1]
"""
PLAIN_BINARY = "encode, decode = (lambda x: format(x, '05b')), (lambda code: int(code, 2))"
SAME_BOTH_WAYS = "decode = lambda code: int(code, 2) ^ int(code, 2) >> 1"

FROM_THE_START = """
def order_crossover(mother, father):
    i, j = sorted(random.sample(range(1, len(mother)), 2))
    def child(own, mate):
        rest = [city for city in mate if city not in own[i:j]]
        return rest[:i] + own[i:j] + rest[i:]
    return child(mother, father), child(father, mother)
"""
WRAPPED_SEGMENT = """
def order_crossover(mother, father):
    n = len(mother)
    start, count = random.randrange(n), random.randrange(1, n)
    places = [(start + step) % n for step in range(n)]
    cities = [mother[place] for place in places[:count]]
    cities += [father[place] for place in places[count:] + places[:count] if father[place] not in cities]
    return [city for _, city in sorted(zip(places, cities))]
"""
FIXED_CUTS = FROM_THE_START.replace("sorted(random.sample(range(1, len(mother)), 2))", "2, 5")
WRAPPED_STRETCH = """
def invert(tour):
    start, count = random.randrange(len(tour)), random.randint(2, len(tour) // 2)
    places = [(start + step) % len(tour) for step in range(count)]
    for place, city in zip(places, [tour[place] for place in reversed(places)]):
        tour[place] = city
    return tour
"""
TURNED_FIRST = """
def invert(tour, rng):
    tour, count = np.roll(tour, rng.integers(len(tour))), rng.integers(2, len(tour))
    return np.concatenate([tour[:count][::-1], tour[count:]])
"""
NEVER_THE_LAST = """
def invert(tour):
    i, j = sorted(random.sample(range(len(tour)), 2))
    return tour[:i] + tour[i:j][::-1] + tour[j:]
"""
BACKWARDS = "invert = lambda tour: tour[::-1]"

BOTH_MATCHINGS = """
def survivors(mother, father, one, other, f, distance):
    matchings = [[(father, one), (mother, other)], [(father, other), (mother, one)]]
    best = min(matchings, key=lambda pairs: sum(distance(*pair) for pair in pairs))
    return np.array([child if f(child) >= f(parent) else parent for parent, child in best])
"""
PARENTS_SWAPPED = """
def survivors(m, d, a, b, f, distance):
    if distance(d, a) + distance(m, b) < distance(m, a) + distance(d, b):
        m, d = d, m
    return (m if f(m) > f(a) else a), (d if f(d) > f(b) else b)
"""
UNMATCHED = "survivors = lambda m, d, a, b, f, distance: (max(a, m, key=f), max(b, d, key=f))"
TWO_FITTEST = "survivors = lambda m, d, a, b, f, distance: sorted([m, d, a, b], key=f)[2:]"

#: By lab and task: the right answers, and the wrong.
ANSWERS = {
    (1, "1"): (
        [
            "children = [[0, 1, 0, 0, 0], [1, 1, 1, 0, 1], [0, 1, 0, 1, 1], [1, 0, 0, 0, 0]]; picks = '1, 2, 3, 4'",
            "children = (29, 8, 16, 11); picks = first; total = 1282.0",
        ],
        ["picks = [0, 1, 2, 3]", "children = [13, 24, 8, 19]", "total = 64"],
    ),
    (1, "2"): (
        ["largest = '11011'", "largest, operator = [1, 1, 0, 1, 1], ' Mutation'"],
        ["largest = 31", "largest = 729", "operator = 'crossover'"],
    ),
    (1, "3a"): (
        [WHEEL, WHEEL_OF_ARRAYS],
        [
            WORST,
            WHEEL.replace("append(index)", "append(index + 1)"),
            "roulette = lambda f, n: random.choices(f, f, k=n)",
        ],
    ),
    (1, "3b"): (
        [CUT_IN_PLACE, ONE_CHILD],
        [NO_CROSSOVER, CUT_IN_PLACE.replace("- 1", "- 2"), ONE_CHILD.replace("1, len", "len")],
    ),
    (1, "3c"): ([FLIP_TEXT, FLIP_ARRAY], [FLIP_ALL, FLIP_ARRAY.replace("^", "|"), FLIP_ARRAY.replace("<", ">")]),
    (1, "4"): ([WHEEL + CUT_IN_PLACE + FLIP_TEXT, f"{WHEEL_OF_ARRAYS}\n{ONE_CHILD}"], [WORST, NO_CROSSOVER, FLIP_ALL]),
    (2, "1"): (
        ["from fractions import Fraction; plain, in_tournament = Fraction(2, 5), '0.4375'", "shifted = 0.254"],
        ["plain = 0.25", "shifted = 104 / 110", "in_tournament = 0.5"],
    ),
    (2, "2"): (
        ["best_rate = 'rate 0.003'", "best_rate = '3e-3'"],
        ["best_rate = 0.03", "best_rate = 0.0001", "best_rate = rates"],
    ),
    (2, "3"): (
        ["short, long = 0.943, 0.099", "long = '0.0990025'"],
        ["short = (1 - 0.9 * 2 / 19) * 0.995**2", "long = 0.1", "short, long = long, short"],
    ),
    (2, "4"): (
        [
            NO_REPLACEMENT,
            "tournament = lambda f, n, rng: [max(p, key=f.take) for p in rng.integers(len(f), size=(n, 2))]",
        ],
        [LOSER, NO_REPLACEMENT.replace("2)", "3)"), NO_REPLACEMENT.replace(", key=fitness.__getitem__", "")],
    ),
    (2, "5"): (
        [NO_REPLACEMENT + "mutation_rate = lambda length: 1 / length", "mutation_rate = lambda length: 0.003"],
        [NO_REPLACEMENT.replace("2)", "3)"), "mutation_rate = lambda length: 0.1", "mutation_rate = lambda length: 0"],
    ),
    (3, "1"): (
        ["in_binary, bits = '5', 12.0", "in_gray = sum(a != b for a, b in zip(gray.encode(15), gray.encode(16)))"],
        ["in_binary = 4", "bits = 11.55", "in_gray = 5"],
    ),
    (3, "2"): ([GRAY_TABLE, GRAY_LISTS], [PLAIN_BINARY, SAME_BOTH_WAYS, "encode = lambda x: bin(x ^ x >> 1)[2:]"]),
    (3, "3"): (
        ["loser, stuck_at = 'Binary', '01111'", "stuck_at = results['binary'][0].x.min()"],
        ["loser = 'gray'", "stuck_at = 16", "stuck_at = 17"],
    ),
    (3, "4"): ([GRAY_ARRAYS, GRAY_LISTS], [PLAIN_BINARY, SAME_BOTH_WAYS, "decode = lambda code: 16"]),
    (4, "1"): (
        ["peak, least_weight = (1, 1), 0.707", "peak, least_weight = 0.99999, 2**0.5 / 2"],
        ["peak = 1.5", "least_weight = 2**0.5", "least_weight = 0.5"],
    ),
    (4, "2"): (
        ["worse = 'Weak'", "worse = 'weak penalty'"],
        ["worse = 'death'", "worse = 'strong'", "worse = list(methods)"],
    ),
    (4, "3"): (
        ["least_often = 'DEATH'", "least_often = 'death penalty'"],
        ["least_often = 'strong'", 'least_often = "Deb\'s rules"', "least_often = 'weak'"],
    ),
    (4, "4"): (
        ["charge = lambda v: 10 * v**2", "charge = lambda v: 1000 + v * 100 if v > 0 else 0"],
        ["charge = lambda v: 0.05 * v", "charge = lambda v: 1000 * (v > 0)", "charge = lambda v: -10 * v"],
    ),
    (5, "1"): (
        ["missing, child = {7, 5}, '1 6 2 3 4 0 7 5'", "missing, child = (7, 5), np.array(child)"],
        ["missing = [0, 2]", "child = [7, 5, 2, 3, 4, 1, 6, 0]", "missing = 5"],
    ),
    (5, "2a"): (
        [FROM_THE_START, WRAPPED_SEGMENT],
        [
            FIXED_CUTS,
            "order_crossover = lambda a, b: a[:4] + b[4:]",
            FROM_THE_START.replace("in mate", "in mate[::-1]"),
        ],
    ),
    (5, "2b"): (
        [WRAPPED_STRETCH, TURNED_FIRST],
        [BACKWARDS, NEVER_THE_LAST, WRAPPED_STRETCH.replace("random.randint(2, len(tour) // 2)", "2")],
    ),
    (5, "3"): (
        ["by_swap, better = '4', 'Inversion'", "by_inversion, better = 2.0, 'invert'"],
        ["by_inversion = 4", "by_swap = 2", "better = 'swap'"],
    ),
    (5, "4"): (
        [FROM_THE_START + WRAPPED_STRETCH, WRAPPED_SEGMENT + TURNED_FIRST],
        [BACKWARDS, "order_crossover = lambda a, b: random.sample(a, len(a))", "order_crossover = lambda a, b: a"],
    ),
    (6, "1"): (["first = 0.435", "first, last = '0.4348', 1.0"], ["first = 1 / 1.3", "first = 2.3", "last = 0"]),
    (6, "2"): (
        ["on_higher = 100 * 3 / (3 + 1)", "on_higher = '75'"],
        ["on_higher = 50", "on_higher = 100", "on_higher = 25"],
    ),
    (6, "3"): (
        [BOTH_MATCHINGS, PARENTS_SWAPPED],
        [
            TWO_FITTEST,
            BOTH_MATCHINGS.replace(">=", ">"),
            PARENTS_SWAPPED.replace(" + distance(m, b)", "").replace(" + distance(d, b)", ""),
        ],
    ),
    (6, "4"): ([BOTH_MATCHINGS, PARENTS_SWAPPED], [TWO_FITTEST, UNMATCHED, BOTH_MATCHINGS.replace(">=", ">")]),
    (7, "1"): (
        ["nodes, output = '5', 160", "output = np.float32(4 * 4 * 10)"],
        ["nodes = 3", "output = 56", "output = 16"],
    ),
    (7, "2"): (["by_zero = 1", "by_zero = np.array(1.0)"], ["by_zero = 0", "by_zero = 5", "by_zero = np.inf"]),
    (7, "3"): (
        [
            "mean_size = lambda programs: sum(len(each.nodes) for each in programs) / len(programs)",
            "mean_size = lambda programs: round(np.average([each.size for each in programs]), 2)",
        ],
        [
            "mean_size = lambda programs: np.median([each.size for each in programs])",
            "mean_size = lambda programs: sum(each.size for each in programs) // len(programs)",
            "mean_size = lambda programs: np.mean([each.depth for each in programs])",
        ],
    ),
    (7, "4"): (
        ["value = '-21'", "value, expressed = (5 + 2) * (2 - 5), len('*+-abba')"],
        ["value = 21", "expressed = 9", "value = 10"],
    ),
    (7, "5"): (
        ["fitness = lambda a, b: -np.count_nonzero(a ^ b)", "fitness = lambda a, b: 1 / (1 + ((a - b) ** 2).mean())"],
        [
            "fitness = lambda a, b: (a != b).sum()",
            "fitness = lambda a, b: (a & b).sum()",
            "fitness = lambda a, b: None",
        ],
    ),
}
