"""An event catalog, AsyncAPI generator and compatibility gate, and the API that holds a service's code to it.

Each name is imported on first use, since every run of the command line imports this package.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from eventbook.model.errors import EventbookError, LoadError
    from eventbook.model.writers import WriterSchema
    from eventbook.registry.errors import RegistryError
    from eventbook.runtime.catalog import Catalog, Received, load
    from eventbook.runtime.contract import Case, Contract
    from eventbook.runtime.declarations import Classified, consumes, event
    from eventbook.runtime.errors import (
        ContractError,
        Fault,
        InvalidMessageError,
        OtherEventError,
        UnknownEventError,
        UnknownSchemaError,
    )
    from eventbook.runtime.records import Record

__all__ = [
    "Case",
    "Catalog",
    "Classified",
    "Contract",
    "ContractError",
    "EventbookError",
    "Fault",
    "InvalidMessageError",
    "LoadError",
    "OtherEventError",
    "Received",
    "Record",
    "RegistryError",
    "UnknownEventError",
    "UnknownSchemaError",
    "WriterSchema",
    "consumes",
    "event",
    "load",
]

_HOMES = {
    "model.errors": ("EventbookError", "LoadError"),
    "model.writers": ("WriterSchema",),
    "registry.errors": ("RegistryError",),
    "runtime.catalog": ("Catalog", "Received", "load"),
    "runtime.contract": ("Case", "Contract"),
    "runtime.declarations": ("Classified", "consumes", "event"),
    "runtime.errors": (
        "ContractError",
        "Fault",
        "InvalidMessageError",
        "OtherEventError",
        "UnknownEventError",
        "UnknownSchemaError",
    ),
    "runtime.records": ("Record",),
}

if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name):
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"{__name__}.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})
