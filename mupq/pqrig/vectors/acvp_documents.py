"""Flattens ACVP's JSON: each test with its group's and its file's values, and with its answers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from pqrig.errors import InputError
from pqrig.vectors.sources import Fields, Source

Json = dict[str, Any]
_ANSWERS = {
    "keyGen": ["pk", "ek", "publicKey"],
    "sigVer": ["testPassed"],
    "encapDecap": ["k", "testPassed"],
}


def vector_set(source: Source) -> Json | None:
    """The object with `testGroups`, bare or in the protocol's array, or made of a list of tests."""
    items = source.json if isinstance(source.json, list) else [source.json]
    objects = [each for each in items if isinstance(each, dict)]
    if objects and all("parameterSet" in each and "tests" not in each for each in objects):
        return {"testGroups": [{"testType": "AFT", "tests": objects}]}
    return next((each for each in objects if "testGroups" in each), None)


def joined_tests(source: Source, given: Sequence[Source]) -> Iterator[Fields]:
    """A prompt's tests with their expected results, which are looked for among the files given and
    then beside it. Results whose prompt was also given yield nothing, so that none runs twice."""
    tests = _tests(source)
    if _has_prompts(tests) and _has_answers(tests):
        yield from (Fields(f"{source.path}, test {key}", test) for key, test in tests.items())
        return
    other = _companion(source, given)
    if not _has_prompts(tests) and other in given:
        return
    prompts, answers = (tests, _tests(other)) if _has_prompts(tests) else (_tests(other), tests)
    for key, test in prompts.items():
        yield Fields(f"{source.path}, test {key}", test | answers.get(key, {}))


def _tests(source: Source) -> dict[str, Json]:
    def children(parent: Json, key: str) -> list[Json]:
        found = parent.get(key)
        if not isinstance(found, list) or not all(isinstance(each, dict) for each in found):
            raise InputError(f"{source.path}: `{key}` must be a list of objects")
        return [{k: v for k, v in parent.items() if k != key} | each for each in found]

    groups = children(vector_set(source) or {}, "testGroups")
    tests: dict[str, Json] = {}
    for n, test in enumerate((test for group in groups for test in children(group, "tests")), 1):
        key = str(test.get("tcId", f"number {n}"))
        tests[f"{key} (number {n})" if key in tests else key] = test
    return tests


def _has_prompts(tests: dict[str, Json]) -> bool:
    return not tests or any("testType" in t or "parameterSet" in t for t in tests.values())


def _has_answers(tests: dict[str, Json]) -> bool:
    def answered(test: Json) -> bool:
        keys = _ANSWERS.get(str(test.get("mode")))
        return any(key in test for key in keys or ["signature", "signatureSha256", "md", "pk"])

    return not tests or any(map(answered, tests.values()))


def _companion(source: Source, given: Sequence[Source]) -> Source:
    def identity(each: Source) -> list[object]:
        document = vector_set(each) or {}
        return [document.get(key) for key in ("vsId", "algorithm", "mode", "revision")]

    wants_answers = _has_prompts(_tests(source))
    nearest = sorted(given, key=lambda each: each.path.parent != source.path.parent)
    for other in (*nearest, *map(Source, sorted(source.path.parent.glob("*.json*")))):
        with suppress(InputError):
            if vector_set(other) and identity(other) == identity(source):
                tests = _tests(other)
                if _has_answers(tests) == wants_answers != _has_prompts(tests):
                    return other
    missing = "expected results" if wants_answers else "prompt"
    raise InputError(f"{source.path} is half of an ACVP pair. Give the file with its {missing}.")
