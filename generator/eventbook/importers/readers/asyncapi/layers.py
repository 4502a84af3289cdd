"""Looks up the keys of an AsyncAPI object, through its references and traits."""

from typing import Any

from eventbook.importers.readers.sources import SourceFiles, value_at
from eventbook.importers.values import mapping, paragraphs
from eventbook.model.location import Location
from eventbook.model.resources import SET_ASIDE, extensions
from eventbook.schemas.embedding import holds_reference


class Layers:
    """Holds an object and its traits, in the order in which they count."""

    def __init__(self, files: SourceFiles, where: Location, *, traits_win: bool = False) -> None:
        self._files = files
        self.where = files.follow(where)
        own = mapping(value_at(self.where))
        traits = [files.follow(one) for one in reversed(children(self.where.at("traits")))] if "traits" in own else []
        places = [*traits, self.where] if traits_win else [self.where, *traits]
        self._layers = [(place, mapping(value_at(place))) for place in places]

    def places(self, key: str) -> list[Location]:
        """Gives each place that gives `key`, the one that counts first."""
        return [place.at(key) for place, values in self._layers if values.get(key) is not None]

    def get(self, key: str) -> Any:
        places = self.places(key)
        return self._files.value(places[0]) if places else None

    def prose(self, key: str) -> str:
        places = self.places(key)
        return self._files.prose(places[0]) if places else ""

    def described(self) -> str:
        return paragraphs(self.prose("summary"), self.prose("description"))

    def binding(self, *steps: str) -> Location | None:
        """Finds what the steps, such as `kafka` and `key`, lead to in its bindings."""
        for place in self.places("bindings"):
            for step in steps:
                place = self._files.follow(place).at(step)
            if value_at(place) is not None:
                return place
        return None

    def bound(self, *steps: str) -> Any:
        where = self.binding(*steps)
        return where and self._files.value(where)

    def written(self) -> dict[str, Any]:
        return {key: value for _, values in reversed(self._layers) for key, value in values.items()}

    def extensions(self) -> dict[str, Any]:
        return own_extensions(self.written())


def own_extensions(given: dict[str, Any]) -> dict[str, Any]:
    own = {key: value for key, value in extensions(given).items() if not key.startswith("x-parser-")}
    return {key: value for key, value in with_set_aside(own).items() if not holds_reference(value)}


def with_set_aside(given: dict[str, Any]) -> dict[str, Any]:
    """Puts back the keys that eventbook's document could not have under their own names."""
    return {key: value for key, value in given.items() if key != SET_ASIDE} | extensions(mapping(given.get(SET_ASIDE)))


def children(where: Location) -> list[Location]:
    value = value_at(where)
    steps = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [where.at(step) for step in steps]
