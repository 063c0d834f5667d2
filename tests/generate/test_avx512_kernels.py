"""Every entry of the batched AVX-512 kernels, interpreted, so also where they cannot run."""

import hashlib
import struct

import numpy as np
import pytest

from harness.kernel_oracles import keccak_p
from pqrig.catalog import TREE

from .avx512 import Program

SHA256_IV = (
    *(0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A),
    *(0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19),
)


@pytest.mark.parametrize("backend", ["avx512-x8", "avx512-xor-x8"])
def test_keccak_gives_the_standards_permutation_in_each_shape(backend):
    program = Program(TREE / "keccak/x86_64" / backend / "permutation.S")
    entries = [name for name in program.labels if name.startswith("keccak_")]
    assert len(entries) == 5
    for name in entries:
        rounds, *short = map(int, name.partition("x8_")[2].replace("to_", "").split("_"))
        used, wanted = short or (25, 25)
        states = np.random.default_rng(1).integers(0, 2**64, (25, 8), np.uint64)
        meant = states * np.array([[i < used or i == 16] for i in range(25)], np.uint64)
        program.call(name, states)
        for lane in (0, 7):
            expected = keccak_p(meant[:, lane].tobytes(), rounds)
            assert states[:wanted, lane].tobytes() == expected[: 8 * wanted], name


@pytest.mark.parametrize("words", [4, 6, 8])
def test_a_sha256_chain_is_fips_205s(words):
    program = Program(TREE / "common/sha2/x86_64/sha256-avx512/compression.S")
    chance = np.random.default_rng(1)
    seed, heads, values = (
        chance.integers(0, 2**32, shape, np.uint32) for shape in ((16, 1), (6, 16), (words, 16))
    )
    state = np.repeat(np.array(SHA256_IV, np.uint32)[:, None], 16, 1)
    program.call("sha256_avx512_x16", state, np.repeat(seed, 16, 1))
    heads[5] = np.arange(16) << 16
    expected = [values[:, lane].astype(">u4").tobytes() for lane in range(16)]
    for lane, step in np.ndindex(16, 3):
        head = struct.pack(">21IH", *seed[:, 0], *heads[:5, lane], lane + step)
        expected[lane] = hashlib.sha256(head + expected[lane]).digest()[: 4 * words]
    program.call(f"sha256_avx512_x16_chain_{words}", values, state[:, 0].copy(), heads, 3)
    assert [values[:, lane].astype(">u4").tobytes() for lane in range(16)] == expected
