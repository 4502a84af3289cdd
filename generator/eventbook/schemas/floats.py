"""Gives the floats of a binary encoding as JSON values."""

import math
import struct

_SINGLE = struct.Struct("<f")
LARGEST_SINGLE = 3.4028234663852886e38
_NOT_FINITE = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}


def json_float(number: float) -> float | str:
    return number if math.isfinite(number) else _NOT_FINITE[repr(number)]


def shortest_float(number: float) -> float | str:
    """Gives 0.1, not 0.10000000149011612, for the 32 bits that 0.1 is written as."""
    bits = _SINGLE.pack(number)
    candidates = (float(f"{number:.{digits}g}") for digits in range(6, 10))
    same = (one for one in candidates if abs(one) <= LARGEST_SINGLE and _SINGLE.pack(one) == bits)
    return json_float(next(same, number))
