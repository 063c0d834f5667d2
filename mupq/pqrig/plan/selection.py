"""Matches `scheme` and `scheme/implementation` patterns against the catalog."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from pqrig.catalog import Catalog
from pqrig.catalog.schemes import Implementation
from pqrig.errors import InputError, unknown


def matches(name: str, pattern: str) -> bool:
    return name == pattern or fnmatchcase(name, pattern)


def match_names(kind: str, pattern: str, names: Iterable[str]) -> list[str]:
    """The names that match; an error if there are none."""
    names = list(names)
    if found := [name for name in names if matches(name, pattern)]:
        return found
    if set(pattern) & set("*?["):
        raise InputError(f"'{pattern}' matches no {kind}. `pqrig list` shows what exists.")
    raise unknown(kind, pattern, names)


def match_implementations(catalog: Catalog, selector: str) -> list[Implementation]:
    """Every implementation that a selector covers, on any platform; an error if there is none."""
    scheme_pattern, _, pattern = selector.rstrip("/").partition("/")
    schemes = catalog.schemes
    try:
        names = set(match_names("scheme", scheme_pattern, schemes))
    except InputError:
        renamed = [
            scheme.name
            for scheme in schemes.values()
            if any(matches(former, scheme_pattern) for former in scheme.former_names)
        ]
        if not renamed and catalog.empty_roots and not catalog.problems:
            raise InputError(
                f"no scheme '{scheme_pattern}': --root {catalog.empty_roots[0]} holds nothing. It "
                "needs crypto_sign/SCHEME/NAME/ with api.h or implementation.toml. For a tree of "
                "another shape: pqrig new implementation SCHEME/NAME --from DIR"
            ) from None
        if not renamed:
            raise
        kin = " and its kin" if len(renamed) > 1 else ""
        message = f"unknown scheme '{scheme_pattern}'. Did you mean '{renamed[0]}'{kin}?"
        raise InputError(message) from None
    found = [each for each in catalog.implementations if each.scheme.name in names]
    if pattern:
        kind = f"implementation of {scheme_pattern}"
        spelled = [(("@" in pattern and each.qualified_name) or each.name, each) for each in found]
        wanted = match_names(kind, pattern, {name for name, _ in spelled})
        found = [each for name, each in spelled if name in wanted]
    return found


def names_implementation(selector: str) -> bool:
    return "/" in selector.rstrip("/")
