"""The one page, which plays a recording or runs the live lab."""

from __future__ import annotations

import base64
import gzip
import json
from importlib import resources
from typing import Any

SCRIPTS = ("elements", "wheel", "charts", "tours", "trees", "phases", "replay", "live")


def page_of(data: dict[str, Any]) -> str:
    """The data is packed, so nothing in it can be read as markup."""
    packed = base64.b64encode(gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)).decode()
    script = "\n".join(own_file(f"{name}.js") for name in SCRIPTS)
    page = own_file("replay.html").replace("/* STYLE */", own_file("replay.css"))
    # By its title, the command line knows an earlier replay, which it may replace.
    page = page.replace("KIND_GOES_HERE", "replay" if "frames" in data else "live lab")
    return page.replace("/* SCRIPT */", script).replace("DATA_GOES_HERE", packed)


def own_file(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text(encoding="utf-8")
