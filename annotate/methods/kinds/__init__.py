"""The kinds of method that run here. Each is a module with one `Kind`, and is named after it."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from annotate.base.errors import NotFound
from annotate.base.wording import listed, quoted
from annotate.methods.kind import Kind


@cache
def every_kind() -> dict[str, type[Kind]]:
    modules = {
        found.name: import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__)
    }
    kinds = {
        name: value
        for name, module in modules.items()
        for value in vars(module).values()
        if isinstance(value, type)
        and issubclass(value, Kind)
        and value.__module__ == module.__name__
    }
    return dict(sorted(kinds.items(), key=lambda item: item[1].place))


def get_kind(name: str) -> type[Kind]:
    if name not in every_kind():
        raise NotFound(f"There is no kind of method {quoted(name)}, only {listed(every_kind())}.")
    return every_kind()[name]
