"""A spreadsheet's number as its cell shows it: a date, a time, an amount, a percentage or a fraction."""

import calendar
import datetime
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import Any

LONGEST_FORMAT = 255  # Excel's own limit
_PART = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\[\]-]*)[^\[\]]*\]|\[[^\[\]hms]*\]|[_*].'
    r"|(?P<code>general|am/pm|y+|m+|d+|h+|s+|\[[hms]+\]|[#0?][#0?,.]*+(?: [#?]++)?(?:/[#?\d]+)?(?:e[+-]0+)?)"
    r"|(?P<plain>.)",
    re.IGNORECASE,
)
# Excel shows its built-in short date in the order of the user's region, so the month is written out.
_REGIONAL = {"mm-dd-yy": "d mmmm yyyy", "m/d/yy h:mm": "d mmmm yyyy h:mm"}


def as_shown(value: Any, number_format: str | None) -> str:
    if isinstance(value, str | bool):
        return str(value)
    sections = _REGIONAL.get(number_format or "", number_format or "General")[:LONGEST_FORMAT].split(";")
    is_number = isinstance(value, int | float)
    has_own_sign = is_number and value < 0 and len(sections) > 1 and sections[1]
    parts = list(_PART.finditer("General" if sections[0] == "@" else sections[bool(has_own_sign)]))
    codes = [part["code"].lower() for part in parts if part["code"]]
    if is_number:
        size = abs(value) * (100 if any(part["plain"] == "%" for part in parts) else 1)
        shown = (_number(size, code) for code in codes)
    else:
        shown = (_moment(value, codes, place) for place in range(len(codes)))
    text = "".join(next(shown) if part["code"] else part[part.lastgroup] if part.lastgroup else "" for part in parts)
    return ("-" if is_number and value < 0 and not has_own_sign else "") + text.strip()


def _number(size: float, code: str) -> str:
    if code[0] not in "#0?":
        return f"{size:.15g}"
    if "/" in code:
        below = code.partition("/")[2]
        steps = int(below) if below.isdecimal() and int(below) else 0
        fraction = (
            Fraction(round(size * steps), steps) if steps else Fraction(size).limit_denominator(10 ** len(below) - 1)
        )
        whole, rest = divmod(fraction, 1) if " " in code else (0, fraction)
        return " ".join(str(each) for each in (whole, rest) if each) or "0"
    whole_digits, _, decimals = code.partition("e")[0].rstrip(",").partition(".")
    if "e" in code:
        return f"{size:.{len(decimals)}E}"
    rounded = Decimal(f"{size:.15g}").quantize(Decimal(10) ** -len(decimals), ROUND_HALF_UP, Context(prec=600))
    before, _, after = format(rounded, ",f" if "," in whole_digits else "f").partition(".")
    after = after.rstrip("0").ljust(decimals.count("0"), "0")
    return before.zfill(whole_digits.count("0")) + (f".{after}" if after else "")


def _moment(value: Any, codes: list[str], place: int) -> str:
    """An "m" means minutes after hours or before seconds, and otherwise the month."""
    letters = [code.strip("[]")[0] for code in codes]
    letter, width = letters[place], len(codes[place].strip("[]"))
    if isinstance(value, datetime.timedelta):
        count = round(value.total_seconds()) // {"h": 3600, "m": 60}.get(letter, 1)
        return f"{count if codes[place][0] == '[' else count % 60:0{width}}"
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date.min, value)
    elif not isinstance(value, datetime.datetime):
        value = datetime.datetime.combine(value, datetime.time())
    if letter == "m" and (letters[place - 1 : place] == ["h"] or letters[place + 1 : place + 2] == ["s"]):
        return f"{value.minute:0{width}}"
    if letter in "md" and width > 2:
        name = calendar.month_name[value.month] if letter == "m" else calendar.day_name[value.weekday()]
        return name[:3] if width == 3 else name
    if letter == "a":
        return "AM" if value.hour < 12 else "PM"
    if letter == "y":
        return str(value.year) if width > 2 else f"{value.year % 100:02}"
    hour = (value.hour - 1) % 12 + 1 if "a" in letters else value.hour
    numbers = {"m": value.month, "d": value.day, "h": hour, "s": value.second}
    return f"{numbers[letter]:0{width}}" if letter in numbers else str(value) if letter == "g" else ""
