"""NIST's response files for KEMs, on a KEM whose answers hashlib can give."""

import hashlib
import json

import pytest

from harness.conftest import tree
from pqrig.vectors.nist_inputs import _Generator

__all__ = ["tree"]
API = """#include <stdint.h>
#define CRYPTO_SECRETKEYBYTES 16
#define CRYPTO_PUBLICKEYBYTES 16
#define CRYPTO_CIPHERTEXTBYTES 8
#define CRYPTO_BYTES 32
int crypto_kem_keypair(uint8_t *pk, uint8_t *sk);
int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
"""
CODE = """#include "api.h"
#include "fips202.h"
#include "randombytes.h"
#include <string.h>
int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    randombytes(sk, 16);
    return !memcpy(pk, sk, 16);
}
int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    uint8_t both[24];
    memcpy(both, sk, 16), memcpy(both + 16, ct, 8), shake256(ss, 32, both, 24);
    return 0;
}
int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    randombytes(ct, 8);
    return crypto_kem_dec(ss, ct, pk);
}
"""


def records():
    seeds = _Generator(bytes(range(48)))
    for count in range(100):
        random = _Generator(seed := seeds.draw(48))
        key, ct = random.draw(16), random.draw(8)
        values = {
            "seed": seed,
            "pk": key,
            "sk": key,
            "ct": ct,
            "ss": hashlib.shake_256(key + ct).digest(32),
        }
        yield f"count = {count}\n" + "".join(
            f"{k} = {v.hex().upper()}\n" for k, v in values.items()
        )


@pytest.fixture
def vectors(tree):
    tree.write("crypto_kem/shared-key/ref/api.h", API)
    tree.write("crypto_kem/shared-key/ref/kem.c", CODE)
    return lambda text, *more: tree.command(
        "vectors", tree.write("v.txt", text), "--keccak", "portable", *more
    )


def test_each_record_is_a_case_and_a_wrong_one_fails(vectors):
    first, second, *_ = records()
    assert vectors(f"# SHARED-KEY\n\n{first}\n{second}").out == "2 passed, 0 failed, 0 skipped\n"
    result = vectors(f"# shared-key\n\n{first}\n{second[:-3]}00\n")
    assert (result.status, result.out) == (1, "1 passed, 1 failed, 0 skipped\n")
    assert "ss has" in result.err
    assert "ml-dsa-44 is not one" in vectors(first, "--scheme", "ml-dsa-44").err


def test_digests_of_the_first_record_and_of_the_whole_file_are_checked(vectors):
    texts = next(records()), "# K\n\n" + "".join(f"{each}\n" for each in records())
    digests = (hashlib.sha256(text.encode()).hexdigest() for text in texts)
    entry = dict(
        zip(("sha256_first_record", "sha256_full_rsp"), digests, strict=True), header="# K"
    )
    assert (
        vectors(json.dumps({"shared-key": entry}), "--full").out
        == "2 passed, 0 failed, 0 skipped\n"
    )
