"""Numbers written with a decimal point or a decimal comma. The other sign may mark thousands."""

from __future__ import annotations

import math
import re
from collections.abc import Collection

OTHER_SIGN = {".": ",", ",": "."}
#: 1,234 and 1.234 are each one of two numbers.
DOUBTFUL = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
#: For each decimal sign, how a number is written.
FORMS = {
    sign: re.compile(
        rf"[-+]?(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{other}][0-9]{{3}})+)(?:[{sign}][0-9]*)?|[{sign}][0-9]+)"
        r"(?:[eE][-+]?[0-9]+)?"
    )
    for sign, other in OTHER_SIGN.items()
}


def needs_sign(text: str, sign: str) -> bool:
    """Whether it is a number with this decimal sign, and none with the other."""
    return bool(FORMS[sign].fullmatch(text)) and not FORMS[OTHER_SIGN[sign]].fullmatch(text)


def decimal_sign(texts: Collection[str], slips: float = 0) -> str | None:
    """The sign that these show, if any. Up to `slips` decimal commas are taken for mistakes.

    >>> decimal_sign(["1.200", "2,5"]), decimal_sign(["1,200", "2.5"]), decimal_sign(["1,200", "2"])
    (',', '.', None)
    """
    if sum(needs_sign(text, ",") for text in texts if not text.isdecimal()) > slips:
        return ","
    return "." if any(needs_sign(text, ".") for text in texts if not text.isdecimal()) else None


def number_from(text: str, sign: str | None) -> float:
    """NaN for what is no number. Where the `sign` is unknown, a point is a decimal sign and a comma is not read.

    >>> number_from("1.234,5", ","), number_from("1,234", "."), number_from("1,234", None)
    (1234.5, 1234.0, nan)
    """
    if not FORMS[sign or "."].fullmatch(text) or (sign is None and "," in text):
        return math.nan
    return float(text.replace(OTHER_SIGN[sign or "."], "").replace(",", "."))
