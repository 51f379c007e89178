"""What the live page asks, and the answers. The local server and the browser's own Python both run this."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np

from ...core.checks import check_name
from ...plots.landscapes import landscape_variables
from ...running.result import Generation
from ..replay.charts import curves_of, ground_of
from ..replay.frames import Frames
from ..replay.rows import plottable
from ..scenery import leader_of, surveyed
from .legs import Leg, as_python, generations
from .plans import Own, Plan, plan_of

#: No answer works for longer than this, so that the next control is heard at once.
MOMENT = 0.04
#: The landscape of the user's own function may take about this long, going by the first generation.
SURVEY_SECONDS = 1
#: A band leaves out this many seeds on either side, and has between these many generations.
SEEDS, OUTLIERS, SHORTEST_BAND, LONGEST_BAND = 20, 2, 50, 1000


class Session:
    """One page's run. Settings that are refused leave it as it was."""

    def __init__(self, own: Own | None = None) -> None:
        self.own = own
        self.plan: Plan | None = None
        self.seeds: Iterator[dict[str, Any]] = iter(())

    def answer(self, question: str) -> str:
        """Both are JSON."""
        try:
            asked = json.loads(question)
            actions = {each.__name__: each for each in (self.start, self.change, self.advance, self.band, self.code)}
            check_name("action", asked["action"], actions)
            if not self.plan and asked["action"] != "start":
                raise ValueError("The lab has forgotten this page's run. Press Reset.")
            return json.dumps(actions[asked["action"]](asked), separators=(",", ":"))
        except Exception as error:  # The user's own function may raise anything, and the lecture must go on.
            kind = "" if isinstance(error, ValueError | TypeError) else f"{type(error).__name__}: "
            return json.dumps({"error": f"{kind}{error}"})

    def start(self, asked: Mapping[str, Any]) -> dict[str, Any]:
        plan, started = plan_of(asked["settings"], self.own), time.perf_counter()
        frames, legs = Frames(plan.own and plan.own.cities), [plan.leg]
        run = generations(legs, before_each=frames.follow)
        frames.see(first := next(run))
        pace = first.evaluations / (time.perf_counter() - started)
        problem = plan.leg.problem
        scene = {
            "title": f"{problem.direction.capitalize()} {plan.entry.heading or plan.entry.title}",
            **frames.scene(),
        }
        reply = {"scene": scene, "isNewProblem": not self.plan or plan.code != self.plan.code}
        if reply["isNewProblem"] and landscape_variables(first.setup.space):
            reply["ground"] = ground_of(surveyed(first.setup, SURVEY_SECONDS * pace), first.population)
        reply |= _news(frames, plan, shown=None)
        self.plan, self.frames, self.legs, self.run, self.shown = plan, frames, legs, run, first
        return reply | self._settings()

    def change(self, asked: Mapping[str, Any]) -> dict[str, Any]:
        """Before anything is bred, and for another problem, the run begins again."""
        assert self.plan
        now = self.frames.latest.number
        plan = plan_of(asked["settings"], self.own, now)
        if not now or plan.code != self.plan.code:
            return self.start(asked)
        if self.legs[-1].start == now:
            del self.legs[-1]
        if plan.leg.settings != self.legs[-1].settings:
            self.legs.append(plan.leg)
        self.plan = plan
        return self._settings()

    def _settings(self) -> dict[str, Any]:
        assert self.plan
        controls, changes = self.plan.controls, []
        for before, leg in zip(self.legs, self.legs[1:]):
            changed = [each for each in controls if leg.settings[each.name] != before.settings[each.name]]
            changes.append(
                [leg.start, ", ".join(f"{each.label.lower()} {leg.settings[each.name]}" for each in changed)]
            )
        return {
            "controls": [each._asdict() for each in controls],
            "settings": self.plan.leg.settings,
            "algorithm": repr(self.plan.leg.algorithm),
            "changes": changes,
        }

    def advance(self, asked: Mapping[str, Any]) -> dict[str, Any]:
        """By as many of the generations asked for as a moment allows. Only the last becomes a frame."""
        assert self.plan
        deadline = time.perf_counter() + MOMENT
        for generation in islice(self.run, asked["generations"]):
            self.frames.see(generation)
            if time.perf_counter() > deadline:
                break
        if self.frames.latest is self.shown:
            raise ValueError("This run has ended. Press Reset for another.")
        news = _news(self.frames, self.plan, self.shown)
        self.shown = self.frames.latest
        return news

    def band(self, asked: Mapping[str, Any]) -> dict[str, Any]:
        if asked["isFirst"]:
            self.seeds = _band(self.legs.copy(), min(max(self.frames.latest.number, SHORTEST_BAND), LONGEST_BAND))
        deadline = time.perf_counter() + MOMENT
        return next(news for news in self.seeds if "band" in news or time.perf_counter() > deadline)

    def code(self, _: Mapping[str, Any]) -> dict[str, Any]:
        assert self.plan
        return {"code": as_python(self.plan.code, self.legs, self.shown.number)}


def _news(frames: Frames, plan: Plan, shown: Generation | None) -> dict[str, Any]:
    """What has happened since the generation that the page was last `shown`."""
    latest, leader, news = frames.latest, leader_of(frames.latest), {}
    # The picture comes first: it may fail, and a frame that is made must reach the page, or ancestries would skip it.
    if plan.own and plan.own.painter and not (shown and leader_of(shown).bits == leader.bits):
        news["picture"] = plan.own.painter.picture(leader)
    numbers = [*range(shown.number + 1 if shown else 0, latest.number + 1)]
    curves = {"generation": numbers, **curves_of(latest.history[-len(numbers) :], slice(None))}
    return {**news, "frame": frames.frame(), "curves": curves}


def _band(legs: list[Leg], length: int) -> Iterator[dict[str, Any]]:
    """The same run, with its changes, from this seed and the next nineteen. Until then, how far it is."""
    scores = np.empty((SEEDS, length + 1))
    for seed, own in enumerate(scores):
        for generation in islice(generations(legs, seed), length + 1):
            leader, goal = leader_of(generation), generation.setup.goal
            # A run that ends early stays where it was.
            own[generation.number :] = goal.merit(leader)[0] if leader.feasible[0] else -np.inf
            yield {"done": seed}
    ranked = goal.sign * np.sort(scores, axis=0)
    lines = {"low": ranked[OUTLIERS], "best": np.median(ranked, axis=0), "high": ranked[-1 - OUTLIERS]}
    yield {"band": {"generation": [*range(length + 1)], **{name: plottable(line) for name, line in lines.items()}}}
