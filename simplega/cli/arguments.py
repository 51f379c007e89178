"""The command's arguments."""

from __future__ import annotations

import argparse
import re
from collections.abc import Sequence
from typing import Any

from .. import __version__
from ..problems.typed import FORMS
from .operators import READERS, SETTINGS


def number(text: str) -> float:
    """A whole number stays exact, however large."""
    return int(text) if re.fullmatch(r"\s*[-+]?\d+", text) else float(text)


STOP_RULES = {"generations": float, "max_evaluations": float, "max_seconds": float, "target": number, "stall": float}


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="simplega", description="The classic genetic algorithm, and formulas from tables."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, handler: str, summary: str, **more: Any) -> argparse.ArgumentParser:
        own = commands.add_parser(name, help=summary, description=summary.capitalize() + ".", **more)
        own.set_defaults(handler=handler)
        return own

    for name, word in (("maximize", "largest"), ("minimize", "smallest")):
        example = f'Example: simplega {name} "x^2" --var x=0..31'
        optimize = command(name, "optimize.optimize_formula", f"find where a function is {word}", epilog=example)
        _add_formula(optimize, is_needed=True)
        _add_run(optimize)
    _add_live(command("live", "live.live", "open the live lab, or write it as a static site"))
    solve = command("solve", "optimize.solve", "run a ready-made problem, or one from a file")
    solve.add_argument(
        "problem",
        help="a name from simplega.problems, such as g06, rastrigin:5 or dejong_f1:gray; "
        f"or the kind of the file: {', '.join(READERS)}",
    )
    solve.add_argument("file", nargs="?", help="a problem's file")
    solve.add_argument("--two-opt", action="store_true", help="shorten a tsp's tours by its known distances")
    solve.add_argument("--repair", action="store_true", help="use a knapsack's greedy repair")
    _add_run(solve)
    _add_study(command("study", "study.run_study", "compare configurations over many seeds"))
    _add_regress(command("regress", "regress.fit", "find a formula for a column of a table"))
    _add_predict(command("predict", "predict.predict", "apply a saved formula to a table"))
    _add_course(command("course", "course.write_course", "write the seven labs, as notebooks to hand out"))
    # With a space in front, argparse takes "-x^2" for a value and not for an option.
    return parser.parse_args([" " + each if re.match(r"-(?!-|h$|$)", each) else each for each in arguments])


def _add_formula(parser: argparse.ArgumentParser, is_needed: bool) -> None:
    parser.add_argument(
        "formula", nargs=None if is_needed else "?", default="", help='such as "x*sin(x)", or file.py:function'
    )
    parser.add_argument("--var", action="append", required=is_needed, metavar="NAME=RANGE", help=FORMS)
    parser.add_argument("--subject-to", action="append", default=[], metavar="RELATION", help='such as "x + y <= 10"')
    parser.add_argument("--gray", action="store_true", help="use Gray code")


def _add_live(parser: argparse.ArgumentParser) -> None:
    _add_formula(parser, is_needed=False)
    parser.add_argument("--minimize", action="store_true", help="seek the formula's least value, and not its largest")
    parser.add_argument("--port", type=int, help="of the server on this computer (8642, or else any that is free)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--site", metavar="FOLDER", help="write a static site, which runs in the visitor's browser")
    parser.add_argument("--runtime", metavar="FOLDER", help="put this copy of Pyodide and NumPy in the site")


def _add_run(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the algorithm", "With none of these, the strongest for the space is used.")
    group.add_argument("--textbook", action="store_true", help="the canonical GA; any option below implies it")
    group.add_argument("--from-default", action="store_true", help="let the options below change the strongest instead")
    for name, summary in SETTINGS.items():
        group.add_argument("--" + name.replace("_", "-"), metavar="VALUE", help=summary)
    group = parser.add_argument_group(
        "stopping", "The first rule reached wins. With none, the run ends when it stalls."
    )
    for name, kind in STOP_RULES.items():
        group.add_argument("--" + name.replace("_", "-"), type=kind, metavar="N")
    group = parser.add_argument_group("the run")
    group.add_argument("--seed", type=int)
    group.add_argument("--initial", nargs="+", metavar="BITS", help="chromosomes for the first population")
    group.add_argument("--cache", action="store_true", help="evaluate each chromosome only once")
    group.add_argument("--noisy", action="store_true", help="choose the answer by repeated measurement")
    group.add_argument("--n-jobs", type=int, metavar="N", help="worker processes, for a costly function")
    group.add_argument("--checkpoint", metavar="FILE", help="save the run as it goes")
    group.add_argument("--resume", metavar="FILE", help="continue a saved run")
    group.add_argument("--overwrite", action="store_true", help="let an output replace a file of another run or kind")
    group = parser.add_argument_group("output")
    group.add_argument("--json", action="store_true", help="print one JSON object")
    group.add_argument(
        "--plot", nargs="?", const="convergence.png", metavar="FILE", help="draw the convergence (convergence.png)"
    )
    group.add_argument("--history", metavar="FILE", help="write the history as CSV")
    group.add_argument(
        "--trace",
        nargs="?",
        const="-",
        metavar="FILE",
        help="print worked generations, or write .md, .tex, .csv or .html",
    )
    group.add_argument("--replay", metavar="FILE", help="write an HTML page to step through")
    group.add_argument("--gif", metavar="FILE", help="write an animation")
    group = parser.add_argument_group(
        "one worked generation", "These need --initial, and count from 1. What is left out is drawn, and marked so."
    )
    group.add_argument("--picks", nargs="+", type=int, metavar="MEMBER", help="the mating pool")
    group.add_argument("--spins", nargs="+", type=float, metavar="NUMBER", help="the roulette's random numbers")
    group.add_argument("--contestants", nargs="+", metavar="A,B", help="who meets whom, for each tournament")
    group.add_argument("--crossover-draws", nargs="+", type=float, metavar="NUMBER", help="each pair's random number")
    group.add_argument("--masks", nargs="+", metavar="BITS", help="for each pair, uniform crossover's mask, or none")
    group.add_argument("--cuts", nargs="+", metavar="BIT", help="for each pair, the bit to cut after: 4, 2,5 or none")
    group.add_argument(
        "--flips",
        nargs="*",
        metavar="BIT",
        help="bits counted through the pool, or PLACE,BIT; on orders, PLACE,FROM,TO",
    )


def _add_study(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", help="the study, in TOML")
    parser.add_argument(
        "--folder", help="for the runs, the tables and the report (the file's name, ending in -results)"
    )
    parser.add_argument("--n-jobs", type=int, metavar="N", help="worker processes; -1 for one on every core")
    parser.add_argument("--overwrite", action="store_true", help="let the tables and the report replace other files")


def _add_table(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", help="a table: CSV, TSV or xlsx")
    parser.add_argument(
        "--decimal", choices=[".", ","], metavar="SIGN", help='"." or ",", where the file leaves it open'
    )
    parser.add_argument("--encoding", default="utf-8", metavar="NAME", help="of a text file, such as cp1252 (utf-8)")
    parser.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether the first row of numbers is one of names"
    )


def _add_regress(parser: argparse.ArgumentParser) -> None:
    _add_table(parser)
    parser.add_argument("--target", help="the column to predict: its name, its number from 1, or last")
    parser.add_argument(
        "--ignore", action="extend", nargs="+", default=[], metavar="COLUMN", help="columns to leave out"
    )
    parser.add_argument(
        "--keep", action="extend", nargs="+", default=[], metavar="COLUMN", help="variables that look like row counters"
    )
    parser.add_argument("--weights", metavar="COLUMN", help="how much each row's squared error counts")
    parser.add_argument("--max-seconds", type=float, metavar="N", help="5 unless a limit is given")
    parser.add_argument(
        "--max-evaluations", type=float, metavar="N", help="with this and --seed, a run can be repeated exactly"
    )
    parser.add_argument("--max-size", type=int, default=60, metavar="NODES")
    parser.add_argument(
        "--test-share", type=float, metavar="SHARE", help="rows kept for testing (0.25 of 20 or more); 0 fits on all"
    )
    parser.add_argument("--seed", type=int)
    parser.add_argument("--save", metavar="FILE", help="save the formula, for simplega predict")
    parser.add_argument("--overwrite", action="store_true", help="let --save replace a file")
    parser.add_argument("--export", choices=["python", "latex", "sympy"], help="print the formula in this form too")
    parser.add_argument(
        "--plot", nargs="?", const="fit.png", metavar="FILE", help="draw the fit, residuals and front (fit.png)"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def _add_predict(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", help="a file from simplega regress --save")
    _add_table(parser)


def _add_course(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", help="for the notebooks; one that has been changed is never replaced")
    parser.add_argument("--solutions", action="store_true", help="write the lecturer's copy, which nbgrader takes too")
    parser.add_argument(
        "--install-from", metavar="SOURCE", help="the wheel or git URL that each notebook installs simplega from"
    )
