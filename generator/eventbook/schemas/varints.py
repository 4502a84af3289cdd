"""Avro, Protobuf and Confluent's framing all write an integer seven bits to a byte."""

BITS = 7
_LONGEST = 10


def read(data: bytes, start: int = 0) -> tuple[int, int]:
    """Gives the number and where it ends. Raises `ValueError` if it does not end."""
    number = 0
    for place, byte in enumerate(data[start : start + _LONGEST]):
        number |= (byte & 0x7F) << (BITS * place)
        if byte < 0x80:
            return number, start + place + 1
    raise ValueError


def written(number: int) -> bytes:
    groups = bytearray()
    while number >= 0x80:
        groups.append(number & 0x7F | 0x80)
        number >>= BITS
    return bytes([*groups, number])


def unzigzagged(number: int) -> int:
    """A signed number is written with its sign in the lowest bit."""
    return (number >> 1) ^ -(number & 1)
