"""Each hash kernel again, from libraries and specifications, to derive the manifests' answers."""

import hashlib
from functools import reduce
from operator import xor

from Crypto.Hash import TurboSHAKE128, TurboSHAKE256


def answer(function, input_bytes):
    inputs = (bytes((i + 3 * j + i * j) % 251 for j in range(input_bytes)) for i in range(32))
    return hashlib.sha256(b"".join(map(function, inputs))).hexdigest()


def keccak_p(state, rounds):
    """FIPS 202, section 3, at the width of the state."""
    size = len(state) // 25
    w, last = 8 * size, 16 + 2 * size.bit_length()

    def rotate(word, n):
        return (word << n % w | word >> -n % w) % 2**w

    a = [int.from_bytes(state[i : i + size], "little") for i in range(0, len(state), size)]
    lfsr = 1
    for index in range(-255 if rounds > last else 0, last):
        constant = 0
        for j in range(7):
            constant |= (lfsr & 1) << 2**j - 1
            lfsr = lfsr << 1 ^ (lfsr >> 7) * 0x171
        if index < last - rounds:
            continue
        c = [reduce(xor, a[x::5]) for x in range(5)]
        a = [a[i] ^ c[(i - 1) % 5] ^ rotate(c[(i + 1) % 5], 1) for i in range(25)]
        b, x, y = a.copy(), 1, 0
        for t in range(24):
            word = rotate(a[x + 5 * y], (t + 1) * (t + 2) // 2)
            x, y = y, (2 * x + 3 * y) % 5
            b[x + 5 * y] = word
        a = [
            b[r + x] ^ ~b[r + (x + 1) % 5] & b[r + (x + 2) % 5]
            for r in range(0, 25, 5)
            for x in range(5)
        ]
        a[0] ^= constant % 2**w
    return b"".join(word.to_bytes(size, "little") for word in a)


def _times_x(a):
    return a << 1 ^ (a >> 7) * 0x11B


def _sbox():
    powers = [1]
    while len(powers) < 255:
        powers.append(powers[-1] ^ _times_x(powers[-1]))
    inverses = {0: 0} | {power: powers[-i] for i, power in enumerate(powers)}
    spread = {a: reduce(xor, (b << n for n in range(5))) for a, b in inverses.items()}
    return {a: (b ^ b >> 8 ^ 0x63) & 255 for a, b in spread.items()}


SBOX = _sbox()


def aes_round(block, key):
    shifted = [SBOX[block[5 * i % 16]] for i in range(16)]
    columns = [shifted[i : i + 4] for i in range(0, 16, 4)]
    mixed = (
        reduce(xor, c) ^ c[r] ^ _times_x(c[r] ^ c[(r + 1) % 4]) for c in columns for r in range(4)
    )
    return bytes(map(xor, mixed, key))


def haraka_permutation(state, constants):
    keys = iter(constants)
    order = (0, 4, 1, 5, 2, 6, 3, 7)
    if len(state) == 64:
        order = (3, 11, 7, 15, 8, 0, 12, 4, 9, 1, 13, 5, 2, 10, 6, 14)
    for _ in range(5):
        for _ in range(2):
            state = b"".join(
                aes_round(state[i : i + 16], next(keys)) for i in range(0, len(state), 16)
            )
        state = b"".join(state[4 * column : 4 * column + 4] for column in order)
    return state


def haraka(data, constants):
    fed = bytes(map(xor, data, haraka_permutation(data, constants)))
    return fed if len(data) == 32 else fed[8:16] + fed[24:40] + fed[48:56]


def kangarootwelve(data, turboshake, chaining_bytes):
    """RFC 9861, section 3.2, with no customization, for fewer than 256 chunks."""
    first, *others = ((data + b"\0")[at : at + 8192] for at in range(0, len(data) + 1, 8192))
    values = b"".join(turboshake.new(data=e, domain=0x0B).read(chaining_bytes) for e in others)
    node = first + b"\3" + bytes(7) + values + bytes([len(others), 1, 0xFF, 0xFF])
    hashed = turboshake.new(data=node, domain=6) if others else turboshake.new(data=first, domain=7)
    return hashed.read(chaining_bytes)


def _hashlib(name, *length):
    return lambda data: hashlib.new(name, data).digest(*length)


ORACLES = {
    "keccak-f1600": lambda state: keccak_p(state, 24),
    "keccak-p1600-12": lambda state: keccak_p(state, 12),
    **{f"sha3-{bits}": _hashlib(f"sha3_{bits}") for bits in (224, 256, 384, 512)},
    "shake128": _hashlib("shake_128", 32),
    "shake256": _hashlib("shake_256", 64),
    "turboshake128": lambda data: TurboSHAKE128.new(data=data).read(32),
    "turboshake256": lambda data: TurboSHAKE256.new(data=data).read(64),
    "kt128": lambda data: kangarootwelve(data, TurboSHAKE128, 32),
    "kt256": lambda data: kangarootwelve(data, TurboSHAKE256, 64),
    "shake128-expand": _hashlib("shake_128", 8192),
    "shake256-expand": _hashlib("shake_256", 8192),
    "turboshake128-expand": lambda data: TurboSHAKE128.new(data=data).read(8192),
    "turboshake256-expand": lambda data: TurboSHAKE256.new(data=data).read(8192),
    **{
        f"sha{bits}{end}": _hashlib(f"sha{bits}")
        for bits in (256, 512)
        for end in ("", "-compress")
    },
}
HARAKA_ORACLES = {
    f"haraka{bits}{end}": function
    for bits in (256, 512)
    for end, function in (("", haraka), ("-permute", haraka_permutation))
}
