"""Tells whether a number looks like money."""

from collections.abc import Collection

from eventbook.model.field import Field, items_of, with_elements
from eventbook.model.vocabulary import Name, reader_of, vocabulary

_MONEY = vocabulary("price cost fee subtotal salary wage revenue payout payment surcharge cent")
_PHRASES = {("credit", "limit"), ("hourly", "rate"), ("daily", "rate"), ("nightly", "rate")}
_MONEY_UNLESS_MEASURED = vocabulary("amount balance total tax vat")
_MONEY_BESIDE_CURRENCY = vocabulary("value sum net gross discount refund charge shipping tip deposit premium budget")
_VALUED = _MONEY_BESIDE_CURRENCY | vocabulary("total order cart basket transaction contract invoice discounted")
_CURRENCIES = vocabulary("usd eur gbp jpy chf cad aud cny inr sek nok dkk")
_MEASURES = vocabulary("""
    units uom byte bytes cpu memory time duration hours minutes seconds weight distance volume scroll zoom white pages
    energy query compute load score points dose rainfall percent percentage rate ratio
""")
_STATES = vocabulary("due paid owed refunded captured received charged outstanding remaining net gross")
"""These may follow without changing what it is: `amountDue`."""
_PREPOSITIONS = vocabulary("per in incl excl including excluding with without before after")
_UNITS = vocabulary("unit units uom")

_words = reader_of(
    known=_MONEY.union(
        *(_MONEY_UNLESS_MEASURED, _VALUED, _CURRENCIES, _MEASURES, _STATES, _PREPOSITIONS, _UNITS, *_PHRASES),
        vocabulary("grand account opening closing list item line to kg"),
    ),
    endings=vocabulary("price amount"),
)


def _head(words: Name) -> Name:
    """Cuts a name after the word that says what it is: `pricePerKg` is a price, and `amountDue` an amount."""
    words = words[: next((at for at, word in enumerate(words) if at and word in _PREPOSITIONS), len(words))]
    return words[:-1] if len(words) > 1 and words[-1] in _STATES else words


def holds_fractions(row: Field) -> bool:
    """Tells whether it holds binary fractions, which no exact format or whole step rules out."""
    inner = items_of(tuple(with_elements(row.value_types))) if "array" in row.types or "object" in row.types else ()
    is_number = "number" in row.types or any(one.kind == "number" for one in inner)
    return is_number and row.format_kind != "exact" and ("multipleOf", 1) not in row.constraints


def is_money(name: str, parent: str, siblings: Collection[str]) -> bool:
    """Says whether a name looks like money. `siblings` are the words in the names of the fields beside it."""
    whole = _words(name)
    words = _head(whole)
    if words[-2:] in _PHRASES:
        return True
    if not _MEASURES.isdisjoint(words):
        return False
    last = words[-1].removesuffix("s")
    if last in _MONEY or (whole[-1] in _CURRENCIES and _CURRENCIES.isdisjoint(whole[:-1])):
        return True
    priced = "currency" in siblings or _words(parent)[-1].removesuffix("s") in _MONEY
    if last in _MONEY_UNLESS_MEASURED:
        measured = not _UNITS.isdisjoint(siblings) and "price" not in siblings
        return priced or (_MEASURES.isdisjoint(whole) and not measured)
    if last == "value" and len(words) > 1 and words[-2] not in _VALUED:
        return False
    return priced and last in _MONEY_BESIDE_CURRENCY
