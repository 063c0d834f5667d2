"""A root's own parameter sets of SPHINCS+, against FIPS 205's verification."""

import hashlib
import math
import struct

import pytest

from pqrig.catalog import load_catalog

from .conftest import Library

SMALL = {"hash": "shake", "n": 16, "h": 4, "d": 1, "a": 5, "k": 7, "w": 4}


def write_set(root, name="mine", **values):
    (folder := root / "crypto_sign/sphincs").mkdir(parents=True, exist_ok=True)
    lines = (f"{key} = {value!r}" for key, value in values.items())
    (folder / "sets.toml").write_text("\n".join([f"[sets.{name}]", *lines]))


def digits(data, bits, count):
    """Algorithm 4, with zeros after the end."""
    number, length = int.from_bytes(data + b"\0"), 8 * len(data) + 8
    return [number >> length - bits * (i + 1) & (1 << bits) - 1 for i in range(count)]


def root_of(signature, message, pk, *, hash, n, h, d, a, k, w):
    """Algorithms 8, 11, 13, 17 and 20, with the hashes of section 11."""
    seed, height, lg_w = pk[:n], h // d, w.bit_length() - 1
    nodes = iter(signature[at : at + n] for at in range(0, len(signature), n))
    wide = hashlib.sha256 if n == 16 else hashlib.sha512

    def tweak(address, data):
        if hash == "shake":
            return hashlib.shake_256(seed + struct.pack(">I4xQ4I", *address) + data).digest(n)
        f = hashlib.sha256 if len(data) == n and address[2] in (0, 3) else wide
        head = seed.ljust(f().block_size, b"\0") + struct.pack(">BQB3I", *address)
        return f(head + data).digest()[:n]

    def climb(node, place, index, levels):
        for level in range(1, levels + 1):
            pair = next(nodes) + node if index & 1 else node + next(nodes)
            index >>= 1
            node = tweak((*place, level, index), pair)
        return node

    r, text, sizes = (
        next(nodes),
        b"\0\0" + message,
        [-(-x // 8) for x in (k * a, h - height, height)],
    )
    if hash == "shake":
        digest = hashlib.shake_256(r + pk + text).digest(sum(sizes))
    else:
        start = r + seed + wide(r + pk + text).digest()
        digest = b"".join(wide(start + i.to_bytes(4)).digest() for i in range(4))[: sum(sizes)]
    tree = int.from_bytes(digest[sizes[0] : -sizes[2]]) % 2 ** (h - height)
    leaf, roots = int.from_bytes(digest[-sizes[2] :]) % 2**height, b""
    for i, chosen in enumerate(digits(digest, a, k)):
        place, index = (0, tree, 3, leaf), (i << a) + chosen
        roots += climb(tweak((*place, 0, index), next(nodes)), place, index, a)
    node, len1 = tweak((0, tree, 4, leaf, 0, 0), roots), math.ceil(8 * n / lg_w)
    len2 = int(math.log2(len1 * (w - 1)) / lg_w) + 1
    for layer in range(d):
        steps, ends = digits(node, lg_w, len1), b""
        checksum = sum(w - 1 - each for each in steps) << -len2 * lg_w % 8
        for i, first in enumerate(
            steps + digits(checksum.to_bytes(-(-len2 * lg_w // 8)), lg_w, len2)
        ):
            value = next(nodes)
            for step in range(first, w - 1):
                value = tweak((layer, tree, 0, leaf, i, step), value)
            ends += value
        node = climb(tweak((layer, tree, 1, leaf, 0, 0), ends), (layer, tree, 2, 0), leaf, height)
        tree, leaf = divmod(tree, 2**height)
    assert next(nodes, None) is None
    return node


@pytest.mark.parametrize(
    "changes",
    [
        {},
        *(
            pytest.param(each, marks=pytest.mark.full)
            for each in (
                {"hash": "sha2", "w": 8, "h": 6, "d": 2},
                {"hash": "sha2", "n": 24, "w": 8, "k": 1},
                {"n": 32, "w": 256, "h": 3, "d": 3},
                {"hash": "sha2", "h": 17, "a": 17, "k": 2},
                {"h": 2, "a": 19, "k": 33, "w": 32},
            )
        ),
    ],
    ids=str,
)
def test_a_set_signs_as_the_standard_would(pqrig, tmp_path, changes):
    write_set(tmp_path, **SMALL | changes)
    result = pqrig("lib", "mine", "--root", tmp_path, "--output", "mine.so")
    assert result.status == 0, result.err
    ours = Library(tmp_path / "mine.so")
    pk, sk = ours.keypair(bytes(range(96)))
    signature = ours.sign(sk, b"text", deterministic=True)
    assert root_of(signature, b"text", pk, **SMALL | changes) == pk[len(pk) // 2 :]
    assert ours.verify(pk, b"text", signature)


def test_every_table_says_that_it_is_not_standard(pqrig, tmp_path):
    write_set(tmp_path, **SMALL)
    assert pqrig("bench", "mine", "--root", tmp_path, "-i2", "--metrics", "speed").status == 0
    for options in (["-f", "text"], ["-f", "latex"], ["-f", "pqm4-csv"], ["--rows", "scheme"]):
        assert "mine (not standard)" in pqrig("table", *options).out


@pytest.mark.parametrize(
    ("name", "changes", "words"),
    [
        ("mine", {"d": 3}, "must divide h"),
        ("mine", {"w": 5}, "sets.mine.w"),
        ("mine", {"h": 31}, "at most 30"),
        ("mine", {"a": 30}, "at most 2^31"),
        ("mine", {"lg_w": 2}, "lg_w"),
        ("slh-dsa-sha2-128f", {}, "another set has this name"),
    ],
)
def test_a_set_past_the_limits_is_refused_and_costs_no_other(tmp_path, name, changes, words):
    write_set(tmp_path, name, **SMALL | changes)
    catalog = load_catalog([tmp_path])
    assert [words in each for each in catalog.problems] == [True]
    assert catalog.schemes["slh-dsa-sha2-128f"].status == "standard"
