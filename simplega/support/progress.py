"""Progress bars. They appear in a terminal or a notebook, and never in piped output."""

from __future__ import annotations

import sys
import threading
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from tqdm import tqdm

#: A job that is over sooner than this shows no bar.
QUIET_SECONDS = 1.0


def someone_is_watching() -> bool:
    in_notebook = "ipykernel" in sys.modules and type(sys.stderr).__module__.startswith("ipykernel")
    return in_notebook or (sys.stderr is not None and sys.stderr.isatty())


def progress_bar(
    unit: str, total: int | None, wanted: bool = True, done: int = 0, delay: float = QUIET_SECONDS
) -> tqdm[NoReturn]:
    from tqdm import tqdm

    class Bar(tqdm):
        """A plain one leaves a thread behind, and its lock fixes the start method of the user's multiprocessing."""

        monitor_interval = 0

    Bar.set_lock(threading.RLock())
    hidden = not (wanted and someone_is_watching())
    return Bar(total=total, initial=done, unit=f" {unit}", delay=delay, miniters=1, leave=False, disable=hidden)
