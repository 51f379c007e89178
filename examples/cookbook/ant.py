"""The artificial ant, on Christopher Langton's Santa Fe trail as in Koza's Genetic Programming (1992)."""

from pathlib import Path

import simplega as sg

TRAIL = Path(__file__).with_name("santa_fe_trail.txt").read_text().split()
FOOD = {(x, y) for y, row in enumerate(TRAIL) for x, cell in enumerate(row) if cell == "#"}


class Ant:
    """It has 600 steps, but starves after 30 without food, which spares the time of running hopeless programs."""

    def __init__(self, program):
        self.path, self.heading, self.food, self.steps, self.last_step = [(0, 0)], (1, 0), set(FOOD), 0, 30
        actions = {"move": self.move, "left": lambda: self.turn(-1), "right": lambda: self.turn(1)}
        actions["if_food"] = lambda yes, no: yes() if self.ahead() in self.food else no()
        while self.food and self.steps < self.last_step:
            program.run(**actions, both=lambda first, second: (first(), second()))

    def ahead(self):
        return (self.path[-1][0] + self.heading[0]) % 32, (self.path[-1][1] + self.heading[1]) % 32

    def turn(self, way):
        self.heading, self.steps = (-way * self.heading[1], way * self.heading[0]), self.steps + 1

    def move(self):
        self.path.append(here := self.ahead())
        self.steps += 1
        if here in self.food and self.steps <= self.last_step:
            self.food.remove(here)
            self.last_step = min(self.steps + 30, 600)


def draw(program, axes):
    axes.plot(*zip(*Ant(program).path), "s", color="gold", markersize=8)
    axes.plot(*zip(*FOOD), "k.")
    axes.set(
        xlim=(-1, 32), ylim=(32, -1), xticks=[], yticks=[], aspect="equal", xlabel="dots: food    gold: the ant's path"
    )


space = sg.Trees.of_actions(move=0, left=0, right=0, if_food=2, both=2, max_size=50)
mutation = sg.Chance(sg.gp.SubtreeMutation(), 0.5)
restart = sg.Restart(patience=5)  # A population that has settled on a poor habit seldom loses it.
algorithm = sg.GA(500, sg.Tournament(4), mutation=mutation, elitism=1, improver=restart)
options = {"target": 89, "generations": 500, "cache": True, "watch": sg.lab.Animation("ant.gif", draw=draw)}
result = sg.maximize(lambda program: 89 - len(Ant(program).food), space, algorithm=algorithm, seed=3, **options)
print(result.value, result.x)

assert len(FOOD) == 89 and set(Ant(result.x).path) >= FOOD
