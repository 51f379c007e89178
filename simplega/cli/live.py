"""`simplega live`."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from ..lab.lecture.plans import FORMULA, Own
from ..lab.lecture.server import serve
from ..lab.lecture.site import write_site
from ..problems.typed import variables_from
from .formulas import typed_problem


def live(given: Namespace) -> None:
    own, settings = _problem(given)
    if not given.site:
        if given.runtime:
            raise ValueError("--runtime is for a static site. Add --site FOLDER.")
        return serve(own, settings, given.port, not given.no_browser)
    if own:
        raise ValueError("A site holds no code of yours. Give a formula, or leave out --site to serve it from here.")
    page = write_site(Path(given.site), settings, given.runtime and Path(given.runtime))
    print(f"Wrote {page}. Put its folder on any web host.")


def _problem(given: Namespace) -> tuple[Own | None, dict[str, str]]:
    """A formula becomes settings, which the page can change and a link can carry."""
    direction, coding = "minimize" if given.minimize else "maximize", {"coding": "Gray"} if given.gray else {}
    if not given.formula and not (given.var or given.subject_to or given.minimize):
        return None, coding
    if not (given.formula and given.var):
        raise ValueError('A problem is a formula with its variables, as in: simplega live "x^2" --var x=0..31')
    if ".py" in given.formula:
        return Own(typed_problem(given.formula, direction, variables_from(given.var), given.subject_to)), coding
    typed = {
        "formula": given.formula.strip(),
        "variables": "; ".join(given.var),
        "subject_to": "; ".join(given.subject_to),
    }
    return None, {"problem": FORMULA, "direction": direction, **typed, **coding}
