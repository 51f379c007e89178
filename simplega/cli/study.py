"""`simplega study`: a study described in TOML."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..core.checks import check_name, check_number
from ..gep.karva import Karva
from ..gp.trees import Trees
from ..problems.problem import Problem
from ..problems.typed import variables_from
from ..programs.cases import Cases
from ..study.baselines import BASELINES
from ..study.configurations import grid
from ..study.running import compare
from ..support.files import read_text, write_text
from ..tables.sheet import Sheet
from .arguments import STOP_RULES
from .formulas import typed_problem, whole_number_note
from .operators import SETTINGS, algorithm_from, ready_made_problem, setting
from .output import checked_outputs, tell

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

MAX_BYTES = 10**6
OUTPUTS = {
    "runs.csv": "table of runs",
    "tables.md": "set of tables",
    "tables.tex": "set of tables",
    "report.html": "report",
}
NUMBER = (int, float)
KINDS: dict[Any, str] = {
    NUMBER: "a number, without quotes",
    int: "a whole number, without quotes",
    str: "text in quotes",
    bool: "true or false",
    (int, list): "a whole number or a list of them, without quotes",
    dict: "a section",
}
#: The keys of each kind of section, with their types.
STUDY_KEYS = {
    "problems": dict, "configurations": dict, "grid": dict, "baselines": list, "seeds": (int, list),
    "tolerance": NUMBER, "n_jobs": int, "cache": bool, "control": str, **dict.fromkeys(STOP_RULES, NUMBER),
}  # fmt: skip
FORMULA_KEYS = {"variables": list, "subject_to": list, "gray": bool}
TABLE_KEYS = {
    "table": str,
    "target": str,
    "ignore": list,
    "keep": list,
    "encoding": str,
    "decimal": str,
    "functions": list,
    "constants": list,
}
PROBLEM_KEYS: dict[str, dict[str, Any]] = {
    "builtin": {"builtin": str, "file": str},
    "maximize": {"maximize": str, **FORMULA_KEYS},
    "minimize": {"minimize": str, **FORMULA_KEYS},
    "representation": {
        "representation": str,
        **TABLE_KEYS,
        "max_depth": int,
        "max_size": int,
        "head": int,
        "genes": int,
        "link": str,
    },
}


def run_study(given: Namespace) -> None:
    path = Path(given.file)
    source = read_text(path, MAX_BYTES)
    try:
        plan = _checked(tomllib.loads(source), STUDY_KEYS, str(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ValueError(f"{path} is not valid TOML: {error}.") from None
    sections = plan.pop("problems", {})
    problems = [_problem(name, section, path.parent) for name, section in sections.items()]
    configurations = _configurations(plan.pop("configurations", {}), plan.pop("grid", {}), plan.pop("baselines", []))
    if not problems or not configurations:
        raise ValueError(f"{path} needs a [problems.NAME] section, and [configurations.NAME] or [grid].")
    control = plan.pop("control", next(iter(configurations)))
    check_name("configuration", control, configurations)
    folder = Path(given.folder or path.with_name(f"{path.stem}-results"))
    place = folder.absolute()  # The user's function may change the working folder.
    place.mkdir(parents=True, exist_ok=True)
    inputs = [path, *(path.parent / name for section in sections.values() for name in _files_named_in(section))]
    checked_outputs([(kind, folder / name) for name, kind in OUTPUTS.items()], inputs, given.overwrite)
    study = compare(problems, configurations, folder=place, **plan | ({"n_jobs": given.n_jobs} if given.n_jobs else {}))
    study.to_csv(place / "runs.csv")
    tables = [*study.tables(), study.paper_table(control)]
    write_text(place / "tables.md", "\n".join(table.to_markdown() for table in tables))
    write_text(place / "tables.tex", "\n".join(table.to_latex() for table in tables))
    study.report(place / "report.html", source, control)
    print(study)
    print(f"\nWrote {folder / 'report.html'}, with runs.csv, tables.md and tables.tex beside it", file=sys.stderr)


def _files_named_in(section: Mapping[str, Any]) -> list[str]:
    return [value for key, value in section.items() if key.lower() in ("table", "file")]


def _checked(section: Any, types: Mapping[str, Any], place: str) -> dict[str, Any]:
    """A section with its keys in their usual spelling, and each value of the right type."""
    if not isinstance(section, dict):
        raise ValueError(f"{place} must be a section of keys and values, not {section!r:.80}.")
    checked = {}
    for key, value in section.items():
        check_name(f"key in {place}:", name := key.lower().replace("-", "_"), types)
        value = [value] if types[name] is list and not isinstance(value, list) else value
        if name in checked:
            raise ValueError(f"In {place}, {key} is given twice. Remove one.")
        if not isinstance(value, types[name]):
            raise ValueError(
                f"In {place}, {key} must be {KINDS.get(types[name], 'a name or a number')}, not {value!r:.80}."
            )
        checked[name] = value
    return checked


def _require(section: Mapping[str, Any], keys: Collection[str], place: str) -> None:
    if missing := [key for key in keys if not section.get(key)]:
        raise ValueError(f"{place} needs a value for {missing[0]}.")


def _problem(name: str, section: Any, folder: Path) -> Problem:
    place = f"[problems.{name}]"
    optimum = {"optimum": NUMBER}
    section = _checked(
        section, {key: kind for keys in (*PROBLEM_KEYS.values(), optimum) for key, kind in keys.items()}, place
    )
    if not (kind := next((key for key in PROBLEM_KEYS if key in section), None)):
        raise ValueError(f"{place} needs one of: {', '.join(PROBLEM_KEYS)}.")
    _checked(section, PROBLEM_KEYS[kind] | optimum, place)
    check_number(f"The optimum of {name}", section.get("optimum", 0))
    if kind == "builtin":
        problem = ready_made_problem(section[kind], folder / section["file"] if "file" in section else None)
    elif kind == "representation":
        problem = _program_problem(section, folder, place)
    else:
        _require(section, ["variables"], place)
        variables = variables_from([*map(str, section["variables"])], section.get("gray", False))
        if note := whole_number_note(variables):
            print(f"In {place}, {note}", file=sys.stderr)
        problem = typed_problem(section[kind], kind, variables, [*map(str, section.get("subject_to", []))], folder)
    return replace(problem, name=name, optimum=section.get("optimum", problem.optimum))


def _program_problem(section: dict[str, Any], folder: Path, place: str) -> Problem:
    """Minimise the squared error on a table, with trees or with GEP."""
    _require(section, ["table", "target"], place)
    check_name("representation", kind := section["representation"].lower(), ["trees", "karva"])
    shape = {"trees": ["max_depth", "max_size"], "karva": ["head", "genes", "link"]}[kind]
    _checked(section, dict.fromkeys(["representation", "optimum", *TABLE_KEYS, *shape], object), place)
    check_name("decimal sign", section.get("decimal", "."), [".", ","])
    ignore, keep = ([*map(str, section.get(key, []))] for key in ("ignore", "keep"))
    sheet = Sheet(folder / section["table"], section.get("decimal"), section.get("encoding", "utf-8"))
    X, y, names, _ = sheet.table(section["target"], ignore, keep)
    tell(sheet.notes)
    options: dict[str, Any] = {key: section[key] for key in shape if key in section} | {
        "constants": tuple(section.get("constants", ())) or None
    }
    space = (Trees if kind == "trees" else Karva)(section.get("functions", ["+", "-", "*", "/"]), names, **options)
    return Problem("", Cases(X, y, names).error("squared"), space, optimum=0)


def _configurations(named: dict[str, Any], axes: dict[str, Any], baselines: list[str]) -> dict[str, Any]:
    configurations: dict[str, Any] = {}
    for name, section in named.items():
        settings = _checked(
            section, dict.fromkeys(SETTINGS, (str, *NUMBER)) | {"default": bool}, f"[configurations.{name}]"
        )
        if (is_default := settings.pop("default", False)) and settings:
            raise ValueError(f"[configurations.{name}] is the default algorithm, which takes no settings.")
        configurations[name] = None if is_default else algorithm_from(settings)
    # In a grid, a list of several values is an axis, and a single value holds throughout.
    values = _checked(axes, dict.fromkeys(SETTINGS, list), "[grid]")
    _require(values, values, "[grid]")
    base = algorithm_from({name: each[0] for name, each in values.items() if len(each) == 1})
    varied = {
        setting(name, each[0])[0]: [setting(name, value)[1] for value in each]
        for name, each in values.items()
        if len(each) > 1
    }
    made: dict[str, Any] = grid(base, **varied) if varied else {"grid": base} if axes else {}
    for baseline in baselines:
        check_name("baseline", key := str(baseline).lower().replace(" ", "_").replace("-", "_"), BASELINES)
        made[key.replace("_", " ")] = BASELINES[key]
    if taken := [name for name in made if name in configurations]:
        raise ValueError(
            f"The configuration {taken[0]!r} has the name of a baseline, or of one in the grid. Rename it."
        )
    return configurations | made
