"""This is what every schema language offers. Only `schemas/` knows which languages there are."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, Literal, NamedTuple

from eventbook.model import limits
from eventbook.model.field import Field
from eventbook.model.finding import NOTHING, Finding
from eventbook.model.location import Location, Pointer
from eventbook.model.words import Phrase, Words

UNDECLARED = "is not declared"
"""Every language gives this cause for a field that the schema lacks."""
ViolationKind = Literal["invalid", "undeclared", "more"]
"""`undeclared` is a field that the schema lacks. `more` ends a list that was cut short."""


class Violation(NamedTuple):
    """A violation says why a message is invalid. It never quotes the message's values, which may be personal."""

    field: str
    """This is a field path, with `[]` for an array's items."""
    cause: str
    """It reads on from the field's name: `is required`, `must be a string`."""
    pointer: Pointer = ()
    """This is the exact place in the message."""
    kind: ViolationKind = "invalid"


MORE = Violation("", f"has more than {limits.MESSAGE_FAULTS:,} faults, and was checked no further", kind="more")


def bounded(violations: Iterable[Violation]) -> list[Violation]:
    """Takes no more than the limit for one message, and says so if there are more."""
    found = list(islice(violations, limits.MESSAGE_FAULTS + 1))
    return found if len(found) <= limits.MESSAGE_FAULTS else [*found[:-1], MORE]


class Edit(NamedTuple):
    """An edit is a difference between two revisions that their language names itself, since no row shows it."""

    rule: str
    field: str
    wording: Words
    """It says what has changed, and reads on from the field's name."""
    location: Location
    """This is the place in the newer revision."""
    cause: Words | None = None
    """This clause says why it matters, where no reader and writer show that."""
    affects: tuple[str, ...] = ()
    """It also reaches the consumers that read these fields."""
    waiver_needs: Words | None = None
    """This clause says what must first be true for a waiver to count."""
    tells_rename: bool = False
    """Its wording says that the field had another name."""


class Incompatibility(NamedTuple):
    """This is one way in which a reader refuses, or may refuse, what a writer may send."""

    kind: Literal["refused", "new-values", "unproved", "incomparable"]
    """`new-values` is a refusal of nothing but new members of an enum. `unproved` was neither proved nor refuted.
    With `incomparable`, the schemas could not be compared at all."""
    field: str
    """Where a field is renamed, the path has the names of the schema that is not the base."""
    wording: Phrase
    """The cause reads on from the field's name, except that of `incomparable`, which is a clause of its own."""
    example: Any = NOTHING
    """This is a whole message, confirmed to be valid for the writer and invalid for the reader."""
    reader_at: Location | None = None
    writer_at: Location | None = None
    """This is the same place in the writer's files, if it has that file."""
    misread: bool = False
    """The reader raises no error, but gets another value than was written."""
    edit: Edit | None = None
    """This is its cause, where the language names that. Otherwise the gate tells it from the rows."""
    has_several_causes: bool = False
    """Its wording joins causes that are separate."""

    @property
    def decided(self) -> bool:
        return self.kind in ("refused", "new-values")


class Remark(NamedTuple):
    """A remark is a lint matter that only the schema's own language can see."""

    rule: str
    wording: Phrase
    location: Location
    field: str | None = None
    remedy: str | None = None


class Embedded(NamedTuple):
    """This is a schema as AsyncAPI carries it."""

    payload: Any
    components: Mapping[str, Any]
    """This is what it needs in `components.schemas`. A key always stands for the same schema."""


class Schema(ABC):
    """A schema includes all that it refers to. Its `Language` says what holds for the whole language."""

    language: str
    """This is the name of its `Language`."""
    location: Location
    content_type: str | None = None
    """Its messages have this one, unless the entry states another."""
    source_text: str | None = None
    """It is set only for a schema that eventbook has not read: it has no fields, and nothing can be checked."""
    faults: Sequence[Finding] = ()
    """These say why it was not read, where eventbook does read its language."""

    def undeclared(self, message: Any) -> Sequence[Pointer]:
        """Finds the undeclared fields that `violations` may let through. A closed language lets none through."""
        return ()

    def unwrapped(self, message: Any) -> Any:
        """Takes the wrappers of its language's JSON encoding off a valid message, so that field paths apply."""
        return message

    def record_names(self) -> Mapping[str, Location]:
        """Gives the full name of each record, and where it is defined. Only a language with namespaces has any."""
        return {}

    @property
    @abstractmethod
    def dependencies(self) -> Collection[str]:
        """Gives the files, other than its own, that it was read from."""

    @abstractmethod
    def flatten(self, root: str = "") -> Sequence[Field]:
        """Gives the root's row, at the path `root`, then every field, each parent before its children."""

    @abstractmethod
    def violations(self, message: Any) -> list[Violation]:
        """Gives what is wrong with a message of plain JSON values, `bounded`. It is safe to call from many threads."""

    def accepts(self, message: Any) -> bool:
        """Answers more quickly than `violations` for a message that may well be invalid."""
        return not self.violations(message)

    @abstractmethod
    def embed(self) -> Embedded:
        """Gives the schema as an AsyncAPI document carries it."""

    @property
    def stands_alone(self) -> bool:
        """Says whether `standalone_text` may be called."""
        return self.source_text is None

    def standalone_text(self, notice: str) -> str:
        """Gives the schema as one self-contained file, with `notice` as a comment at its top."""
        raise NotImplementedError

    def shared_files(self) -> Mapping[str, Callable[[str], str]]:
        """Gives its own file and then those that it imports, where its language cannot make one file of them.

        Each key is a path in a folder that all schemas of the language share. Each value takes a notice.
        """
        return {}

    def as_source(self, faults: Sequence[Finding]) -> "Schema | None":
        """Gives it as text that is only shown, if its language's faults are for lint and never stop a load."""
        return None

    @abstractmethod
    def identical(self, other: "Schema") -> bool:
        """Says quickly whether nothing at all differs."""

    @abstractmethod
    def tolerant(self, open_enums: Collection[str] = ()) -> "Schema":
        """Gives the schema as a consumer reads with it: open to unknown fields, and to new members at `open_enums`."""

    def sent_as(self, content_type: str | None) -> "Schema":
        """Gives the schema as the gate compares it for that content type, where its language has several encodings."""
        return self

    def received(self, writer: "Schema", message: Any) -> Any:
        """Gives a valid message of `writer`, of the same language, as it reaches a reader with this schema."""
        return writer.unwrapped(message)

    def edits(self, newer: "Schema") -> Sequence[Edit]:
        """Gives what the gate must know of `newer` besides its rows and the incompatibilities of each direction."""
        return ()

    def as_base(self) -> "Schema":
        """Gives the schema as the gate compares with it: it also stands for the revisions that passed before it."""
        return self

    @abstractmethod
    def incompatibilities(
        self, writer: "Schema", samples: Iterable[Any] = (), *, examples: bool = True
    ) -> list[Incompatibility]:
        """Says where this schema, as a tolerant reader, refuses what `writer`, of the same language, may send.

        `samples` are the writer's valid messages, from which examples start. They are gone through at most
        once, and only for a break. Without `examples`, the answer is for generated files: it depends on no clock, and
        may leave more undecided.
        """

    def harmless_difference(self, newer: "Schema") -> tuple[Sequence[Field], Sequence[Field]] | None:
        """Gives the rows that differ, before and after, if each side reads the other and no variant loses a field.

        A language answers only where it can judge a change once for all the events that share it.
        """
        return None

    def dropped_from_variants(self, newer: "Schema") -> Sequence[tuple[str, str]] | None:
        """Gives the path of each field that a variant no longer declares in `newer`, and that variant in words (or "").

        Gives `None` if there are too many variants to go through.
        """
        return ()

    @abstractmethod
    def remarks(self, root: str = "") -> Sequence[Remark]:
        """Gives the lint matters that only its language can see, with paths that start at `root`."""
