"""Fisher and Thompson's 6 x 6 job shop. In the order, a job's k-th appearance stands for its k-th operation."""

import simplega as sg

#: For each job, its operations in turn: (machine, hours).
JOBS = [
    [(2, 1), (0, 3), (1, 6), (3, 7), (5, 3), (4, 6)],
    [(1, 8), (2, 5), (4, 10), (5, 10), (0, 10), (3, 4)],
    [(2, 5), (3, 4), (5, 8), (0, 9), (1, 1), (4, 7)],
    [(1, 5), (0, 5), (2, 5), (3, 3), (4, 8), (5, 9)],
    [(2, 9), (1, 3), (4, 5), (5, 4), (0, 3), (3, 1)],
    [(1, 3), (3, 3), (5, 9), (0, 10), (4, 4), (2, 1)],
]
PUBLISHED_OPTIMUM = 55


def schedule(order):
    waiting, job_free, machine_free = [iter(job) for job in JOBS], [0] * 6, [0] * 6
    for job in order:
        machine, hours = next(waiting[job])
        start = max(job_free[job], machine_free[machine])
        job_free[job] = machine_free[machine] = start + hours
        yield job, machine, start, hours


def makespan(order):
    return max(start + hours for _, _, start, hours in schedule(order))


def draw(order, axes):
    jobs, machines, starts, hours = zip(*schedule(order))
    axes.barh(machines, hours, left=starts, color=[f"C{job}" for job in jobs], edgecolor="white")
    axes.set(xlim=(0, 70), xlabel=f"hours; a colour for each job; all done after {makespan(order)}", ylabel="machine")


space = sg.Permutation([*range(6)] * 6)
algorithm = sg.GA(
    200,
    sg.Tournament(2),
    crossover=sg.OrderCrossover(),
    mutation=sg.InsertMutation(),
    replacement=sg.Plus(distinct=True),
)
film = sg.lab.Animation("job_shop.gif", draw=draw)
result = sg.minimize(
    makespan, space, algorithm=algorithm, target=PUBLISHED_OPTIMUM, generations=300, watch=film, seed=1
)
print(result)

assert result.value == PUBLISHED_OPTIMUM
