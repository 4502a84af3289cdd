"""Compares one type of a reader with one of a writer, and leaves out what lies inside them.

A pair matches when Avro resolves it and the reader gets the value that was written. A base also stands for every
revision that passed before it, which is what makes passing transitive. As a writer, it may lack any field that has
a default, and may go by any of its aliases. As a reader, it may not have its aliases yet. A record may have been
in any namespace, since libraries match records by their short names.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple

from eventbook.model import paths
from eventbook.model.finding import NOTHING
from eventbook.model.grouping import grouped
from eventbook.model.location import Location
from eventbook.model.words import Phrase, listed
from eventbook.schemas.avro.outline import STEPS
from eventbook.schemas.avro.types import (
    EXACT_PROMOTIONS,
    PROMOTIONS,
    RecordField,
    Type,
    contested_names,
    label,
    named_types,
    structure,
)

Route = tuple[RecordField | Type, ...]
"""This is a way through the writer's schema: fields, and the types of elements and of unions' branches."""
Base = Literal["reader", "writer"] | None
"""This is the side that stands for its earlier revisions too."""
_FORMER_NAME = "may be written under its former name `{alias}`, which is no longer among its `aliases`"
_OTHER_NAMESPACE = (
    "may be written as `{name}` in another namespace by other revisions, which only a union's one record of that name "
    "can read, or a record outside a union that has `{name}` itself among its `aliases`"
)
_CLASH_MADE = "gives `{owner}` the alias `{alias}`, which is in use, so Java takes one for the other"
_CLASH_KEPT = (
    "keeps the alias `{alias}` of `{owner}`, which is in use, so after any change Java takes one for the other"
)
_ANY_NAMESPACE = "*"


class Mismatch(NamedTuple):
    path: str
    cause: Phrase
    route: Route = ()
    value: Any = NOTHING
    """This is what to write at the route's end, where not every value shows the mismatch."""
    effect: Literal["refused", "refused-elsewhere", "misread", "read-as-default"] = "refused"
    """`refused-elsewhere` concerns another library or revision. A consumer may be ready for `read-as-default`."""
    reader_at: Location | None = None
    writer_at: Location | None = None


class Pair(NamedTuple):
    reader: Type
    writer: Type
    among: Type | None = None
    """This is the union that the writer's type is a branch of."""


class Edge(NamedTuple):
    step: paths.Step | None
    way: RecordField | Type
    pair: Pair


class Comparison(NamedTuple):
    """A mismatch's path is a field's name, or empty."""

    mismatches: Sequence[Mismatch] = ()
    edges: Sequence[Edge] = ()
    skipped: Sequence[str] = ()
    """These are the writer's fields that the reader does not declare."""


class Matcher:
    def __init__(self, reader: Type, writer: Type, base: Base) -> None:
        self.root = Pair(reader, writer)
        self._base = base
        self._readers, self._writers = named_types(reader), named_types(writer)
        self._written_names = {one.name for one in self._writers}

    def contested_types(self) -> Iterator[Mismatch]:
        """Java applies a type's aliases to the whole schema, wherever the type is used."""
        return self._contested(self._readers, self._writers)

    def _contested(
        self, readers: Iterable[Type | RecordField], writers: Iterable[Type | RecordField]
    ) -> Iterator[Mismatch]:
        """Java applies no alias while the two schemas are equal, so an old clash breaks with the next change."""
        contested = contested_names(readers) if self._base != "reader" else {}
        known = contested_names(writers) if contested else {}
        for alias, owner in contested.items():
            if alias not in known or self._schemas_differ:
                template = _CLASH_KEPT if alias in known else _CLASH_MADE
                cause = Phrase(template, owner=owner.name, alias=alias)
                yield Mismatch("", cause, effect="refused-elsewhere", reader_at=owner.location.at("aliases"))

    @cached_property
    def _schemas_differ(self) -> bool:
        return structure(self.root.reader) != structure(self.root.writer)

    def compare(self, pair: Pair) -> Comparison:
        reader, writer, among = pair
        if reader.kind == writer.kind and not (reader.written or writer.written or writer.parts):
            return Comparison()  # the same bare primitive, as most fields are
        if writer.kind == "union":
            return Comparison([], [Edge(None, branch, Pair(reader, branch, writer)) for branch in writer.parts])
        branch = _branch_for(reader, writer)
        if branch and among and len(_near(among, writer)) > 1 and writer.name not in (branch.name, *branch.aliases):
            branch = None  # only their namespaces tell the writer's variants apart
        if branch and (self._base != "reader" or _needs_no_alias(branch, writer)):
            found = list(_changed_value(branch, writer)) or list(self._other_revisions(pair, branch))
        elif branch := branch or next(iter(_near(reader, writer)), None):
            found = [_renamed(branch, writer)]  # what it holds is still compared, or a waiver of this would hide it
        else:
            return Comparison([_unreadable(reader, writer)])
        found = [one._replace(reader_at=branch.location, writer_at=writer.location) for one in found]
        if branch.kind == "record":
            inner = self._compare_records(branch, writer)
            return inner._replace(mismatches=[*found, *inner.mismatches])
        if branch.kind in STEPS:
            return Comparison(found, [Edge(STEPS[branch.kind], writer.element, Pair(branch.element, writer.element))])
        return Comparison(found)

    def _other_revisions(self, pair: Pair, branch: Type) -> Iterator[Mismatch]:
        """What the writer itself reads, another revision may write, so the reader has to read that too."""
        reader, writer, among = pair
        for name, cause in self._other_names(writer):
            renamed = Type(writer.kind, writer.location, name=name)
            if _branch_for(among or writer, renamed) is writer and _branch_for(reader, renamed) is not branch:
                yield Mismatch("", cause, effect="refused-elsewhere")
                break
        for kind in EXACT_PROMOTIONS if reader.kind == "union" and not writer.name else ():
            narrower = Type(kind, writer.location, writer.written)
            if _branch_for(among or writer, narrower) is writer and not any(_changed_value(writer, narrower)):
                taken = _branch_for(reader, narrower)
                if taken and any(_changed_value(taken, narrower)):
                    template = "may be written as `{written}` by other revisions, and that is read as `{read}`"
                    yield Mismatch("", Phrase(template, written=kind, read=_meaning(taken)), effect="misread")

    def _other_names(self, writer: Type) -> Iterator[tuple[str, Phrase]]:
        """Gives the full names that other revisions may have for it, each with what to say if the reader lacks it."""
        aliases = writer.aliases if self._base == "writer" and writer.name else ()
        former = [alias for alias in aliases if alias not in self._written_names]
        yield from ((alias, Phrase(_FORMER_NAME, alias=alias)) for alias in former)
        for name in (writer.name, *former) if writer.kind == "record" and self._base else ():
            short = name.rpartition(".")[2]
            yield f"{_ANY_NAMESPACE}.{short}", Phrase(_OTHER_NAMESPACE, name=short)

    def _compare_records(self, reader: Type, writer: Type) -> Comparison:
        found, edges = list(self._contested(reader.fields.values(), writer.fields.values())), []
        for name, wanted in reader.fields.items():
            # An alias does not take its value from a field that the reader also has under its own name.
            aliases = [one for one in wanted.aliases if one not in reader.fields] if self._base != "reader" else []
            written = next((writer.fields[one] for one in (name, *aliases) if one in writer.fields), None)
            if written:
                edges.append(Edge(name, written, Pair(wanted.type, written.type)))
                for cause in self._forgotten(wanted, written, Pair(reader, writer)):
                    lost = Mismatch(name, cause, effect="refused-elsewhere")
                    found.append(lost._replace(reader_at=wanted.location, writer_at=written.location))
            elif wanted.default is NOTHING:
                cause = Phrase("is not written, and the reader has no default for it")
                found.append(Mismatch(name, cause, reader_at=wanted.location, writer_at=writer.location))
        return Comparison(found, edges, [name for name in writer.fields if name not in reader.fields])

    def _forgotten(self, wanted: RecordField, written: RecordField, records: Pair) -> Iterator[Phrase]:
        """Finds what the base's field says of earlier revisions, and the other no longer allows for."""
        if self._base == "writer":
            if written.default is not NOTHING and wanted.default is NOTHING:
                yield Phrase("loses its default, so messages from before the field was added cannot be read")
            for alias in written.aliases:
                if alias not in records.writer.fields and alias not in (wanted.name, *wanted.aliases):
                    yield Phrase(_FORMER_NAME, alias=alias)
        elif self._base == "reader":
            for alias in wanted.aliases:
                is_reserved = alias in written.aliases and alias not in records.writer.fields
                if alias not in records.reader.fields and not is_reserved:
                    template = "is read from any field named `{alias}`, and that name is no longer kept as its alias"
                    yield Phrase(template, alias=alias)


@lru_cache(maxsize=16)
def _answering(union: Type) -> dict[str, list[Type]]:
    """Lists the branches by each word that could lead to them, so that a large union is not searched for each."""
    return grouped((word.rpartition(".")[2], one) for one in union.parts for word in (one.tag, *one.aliases))


def _near(reader: Type, writer: Type) -> list[Type]:
    near = _answering(reader).get(writer.short_name or writer.kind, ()) if reader.kind == "union" else (reader,)
    return [branch for branch in near if branch.kind == writer.kind]


def _branch_for(reader: Type, writer: Type) -> Type | None:
    """Gives the writer's own type; else one that answers to its name; else the first that it can be promoted to."""
    near, promotions = _near(reader, writer), PROMOTIONS.get(writer.kind)
    if own := [branch for branch in near if branch.name == writer.name]:
        return own[0]
    candidates = (
        *(branch for branch in near if writer.name in branch.aliases),
        *(branch for branch in near if len(near) == 1 and _answers_to_short_name(branch, writer, reader)),
        *([branch for branch in reader.branches if branch.kind in promotions] if promotions else ()),
    )
    return next(iter(candidates), None)


def _answers_to_short_name(branch: Type, writer: Type, reader: Type) -> bool:
    """In a union, Java knows an alias only by its full name."""
    short_aliases = branch.written.get("aliases") if branch is reader and branch.kind == "record" else None
    return _needs_no_alias(branch, writer) or writer.short_name in (short_aliases or ())


def _needs_no_alias(reader: Type, writer: Type) -> bool:
    """Java matches a union's enum or fixed by its full name, and any of them may later be put in a union."""
    return reader.short_name == writer.short_name if writer.kind == "record" else reader.name == writer.name


def _renamed(reader: Type, writer: Type) -> Mismatch:
    if _branch_for(reader, writer) and not _needs_no_alias(reader, writer):
        template = "is written as `{written}`, a name that consumers from before the alias was added do not know"
        return Mismatch("", Phrase(template, written=writer.name), effect="refused-elsewhere")
    if writer.short_name == reader.short_name:
        template = "is written in the namespace `{writer}`, but read in `{reader}` with no alias for its full name"
        cause = Phrase(template, writer=writer.namespace or '""', reader=reader.namespace or '""')
        return Mismatch("", cause, effect="refused-elsewhere")
    return Mismatch("", _unknown_name(reader, writer))


def _unknown_name(reader: Type, writer: Type) -> Phrase:
    template = (
        "is written as the {kind} `{written}`, but read as `{read}`, which does not have that name among its `aliases`"
    )
    return Phrase(template, kind=writer.kind, written=writer.name, read=reader.name)


def _unreadable(reader: Type, writer: Type) -> Mismatch:
    same_kind = [branch for branch in reader.branches if branch.kind == writer.kind]
    cause = Phrase(
        "is written as `{written}`, which cannot be read as `{read}`", written=label(writer), read=label(reader)
    )
    cause = _unknown_name(same_kind[0], writer) if len(same_kind) == 1 else cause
    # The least value that the narrower type cannot hold makes the plainest example.
    kind, beyond = {"long": ("int", 2**31), "double": ("float", 1e39)}.get(writer.kind, ("", NOTHING))
    value = beyond if any(branch.kind == kind for branch in reader.branches) else NOTHING
    return Mismatch("", cause, value=value, reader_at=reader.location, writer_at=writer.location)


def _changed_value(reader: Type, writer: Type) -> Iterator[Mismatch]:
    """Finds why a type that Avro picks for the writer's does not give the value that was written."""
    if reader.kind == "enum":
        yield from _unknown_symbols(reader, writer)
    if reader.kind == "fixed" and reader.size != writer.size:
        cause = "is written with {written} bytes, but read with {read}"
        yield Mismatch("", Phrase(cause, written=writer.size, read=reader.size))
        return
    is_exact = reader.kind in (writer.kind, *EXACT_PROMOTIONS.get(writer.kind, ()))
    if not is_exact or _logical(reader) != _logical(writer):
        template = (
            "is written as `{written}`, but read as `{read}`, which rounds large numbers"
            if not is_exact and reader.kind in ("float", "double")
            else "is written as `{written}`, but read as `{read}`, which gives another value"
        )
        yield Mismatch("", Phrase(template, written=_meaning(writer), read=_meaning(reader)), effect="misread")


def _unknown_symbols(reader: Type, writer: Type) -> Iterator[Mismatch]:
    known = set(reader.symbols)
    if unknown := [symbol for symbol in writer.symbols if symbol not in known]:
        symbols = listed(unknown, 12, each="`{}`", last="or")
        if "default" in reader.written:
            template = "may be {listed}, which the reader's enum lacks, and takes for `{default}`"
            cause = Phrase(template, listed=symbols, default=reader.written["default"])
            yield Mismatch("", cause, effect="read-as-default")
        else:  # Avro's decoder fails before a consumer could tolerate anything
            template = "may be {listed}, which the reader's enum lacks, and it has no `default` symbol"
            yield Mismatch("", Phrase(template, listed=symbols), value=unknown[0])


def _logical(type_: Type) -> str | None:
    """One that the specification lacks counts too, since some library or person gives it a meaning."""
    return "decimal({}, {})".format(*type_.digits) if type_.logical == "decimal" else type_.logical


def _meaning(type_: Type) -> str:
    return _logical(type_) or type_.kind
