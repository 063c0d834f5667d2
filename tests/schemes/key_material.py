"""Each family's secrets, by its specification, and searches for the forms that code holds them in.

A search takes memory and returns the offsets at which it finds its secret.
"""

import hashlib
import itertools
import re
import struct

import numpy as np

MLDSA_Q = 8380417
# FIPS 205, Table 2: d and h'.
SLH_TREES = {
    "128s": (7, 9),
    "192s": (7, 9),
    "256s": (8, 8),
    "128f": (22, 3),
    "192f": (22, 3),
    "256f": (17, 4),
}


def _bit_interleaved(lane):
    bits = np.unpackbits(np.frombuffer(lane, np.uint8), bitorder="little")
    return [np.packbits(bits[half::2], bitorder="little").tobytes() for half in (0, 1)]


def _windows(needles, width):
    def search(memory):
        return [at for at in range(len(memory) - width + 1) if memory[at : at + width] in needles]

    return search


def seed(secret):
    """Any four bytes, so that lanes may be interleaved: in either byte order, under HMAC's pads,
    and as half of a bit-interleaved Keccak lane."""
    padded = [bytes(byte ^ pad for byte in secret) for pad in (0, 0x36, 0x5C)]
    words = {each[at : at + 4] for each in padded for at in range(len(secret) - 3)}
    words |= {word[::-1] for word in words}
    for at in range(0, len(secret) - 7, 4):
        words.update(_bit_interleaved(secret[at : at + 8]))
    return _windows(words, 4)


def values(secrets):
    """Many hash values. One counts if two of its words are there, since one may be by chance."""
    owners = {}
    for secret in secrets:
        words = [secret[at : at + 4] for at in range(0, len(secret), 4)]
        words += [word[::-1] for word in words]
        for at in range(0, len(secret), 8):
            words += _bit_interleaved(secret[at : at + 8])
        owners |= dict.fromkeys(words, secret)

    def search(memory):
        found = {}
        for at in _windows(owners, 4)(memory):
            found.setdefault(owners[memory[at : at + 4]], []).append(at)
        several = (each for each in found.values() if len({memory[a : a + 4] for a in each}) > 1)
        return sorted(at for each in several for at in each)

    return search


def packed(secret):
    return _windows({secret[at : at + 8] for at in range(len(secret) - 7)}, 8)


def coefficients(polynomials, run):
    """`run` in a row, or their negatives, as integers of any width or as doubles."""
    searches = []
    for kind in map(np.dtype, ("i1", "<i2", "<i4", "<i8", "<f8")):
        rows = [(sign * each).astype(kind) for each in polynomials for sign in (1, -1)]
        runs = {row[at : at + run].tobytes() for row in rows for at in range(len(row) - run + 1)}
        searches.append(_windows(runs, run * kind.itemsize))
    return lambda memory: sorted(at for search in searches for at in search(memory))


def _runs(found, run):
    return np.flatnonzero(np.convolve(found, np.ones(run, int), "valid") == run)


def residues(numbers):
    """Four words in a row, in any order, modulo ML-DSA's q, with or without Montgomery's factor."""
    numbers = np.ravel(numbers) % MLDSA_Q
    factors = [sign * pow(2, power, MLDSA_Q) for power in (0, 32, -32) for sign in (1, -1)]
    known = np.concatenate([numbers * factor % MLDSA_Q for factor in factors])

    def search(memory):
        words = np.frombuffer(memory, "<i4").astype(np.int64)
        fresh = (words != np.roll(words, 1)) & (words != np.roll(words, 2)) & (abs(words) > 1 << 13)
        return list(4 * _runs(np.isin(words % MLDSA_Q, known) & fresh, 4))

    return search


def spectrum(polynomials):
    """Any double that is a real or imaginary part of their Fourier transforms."""
    n = len(polynomials[0])
    points = np.fft.fft(np.array(polynomials) * np.exp(1j * np.pi * np.arange(n) / n))
    parts = abs(np.concatenate([points.real, points.imag], axis=None))
    known = np.sort(parts[parts > 1])

    def search(memory):
        doubles = abs(np.frombuffer(memory, "<f8"))
        with np.errstate(invalid="ignore"):
            low, high = (np.searchsorted(known, doubles + error) for error in (-1e-10, 1e-10))
        return list(8 * np.flatnonzero(low < high))

    return search


def _fields(data, bits, order):
    digits = np.unpackbits(np.frombuffer(data, np.uint8), bitorder=order).reshape(-1, bits)
    weights = 1 << np.arange(bits)
    return digits @ (weights if order == "little" else weights[::-1])


def _mldsa_ntt(polynomials):
    """FIPS 204, section 7.5, in another order."""
    powers = np.array([pow(1753, i, MLDSA_Q) for i in range(512)])
    return polynomials @ powers[np.outer(np.arange(256), np.arange(1, 512, 2)) % 512] % MLDSA_Q


def _mldsa(scheme, step):
    standard = scheme.startswith("ml-dsa")
    k, ell, eta = {1312: (4, 4, 2), 1952: (6, 5, 4), 2592: (8, 7, 2)}[len(step.pk)]
    key, s_at, s_bits = step.sk[32:64], 128 if standard else 96, 3 if eta == 2 else 4
    t0_at = s_at + 32 * s_bits * (k + ell)
    s = eta - _fields(step.sk[s_at:t0_at], s_bits, "little").reshape(-1, 256)
    yield "K", seed(key)
    yield "packed s1 or s2", packed(step.sk[s_at:t0_at])
    yield "s1 or s2", coefficients([*s, *(eta - s)], 32)
    yield "NTT of s1 or s2", residues(_mldsa_ntt(s))
    if step.name == "keypair":
        seeds = hashlib.shake_256(step.random + bytes([k, ell]) * standard).digest(96)
        yield "rho'", seed(seeds[32:])
        streams = (hashlib.shake_256(seeds[32:] + bytes([r, 0])) for r in range(k + ell))
        yield "stream of ExpandS", values(each.digest(272) for each in streams)
        return
    mu = hashlib.shake_256(step.sk[64:s_at] + bytes(2 * standard) + step.sm[-32:]).digest(64)
    rho = hashlib.shake_256(key + step.random + mu).digest(64)
    yield "rho''", seed(rho)
    bits = 18 if k == 4 else 20
    streams = [hashlib.shake_256(rho + bytes([r, 0])).digest(680) for r in range(16 * ell)]
    y = np.array([(1 << bits - 1) - _fields(s[: 32 * bits], bits, "little") for s in streams])
    yield "stream of ExpandMask", values(streams)
    yield "NTT of y", residues(_mldsa_ntt(y))
    yield (
        "y",
        _windows({row[i : i + 4].astype("<i4").tobytes() for row in y for i in range(253)}, 16),
    )


def _falcon(_scheme, step):
    n = 1 << (step.sk[0] & 15)
    bits = 6 if n == 512 else 5
    f_and_g = _fields(step.sk[1:-n], bits, "big").reshape(2, n)
    basis = [
        *(f_and_g - (f_and_g >> bits - 1 << bits)),
        np.frombuffer(step.sk[-n:], "i1").astype(int),
    ]
    yield "encoded f, g or F", packed(step.sk[1:])
    yield "f, g or F", coefficients(basis, 16)
    yield "FFT of f, g or F", spectrum(basis)
    if step.random:
        blocks = (step.random[-48:] + i.to_bytes(8, "little") for i in range(600))
        yield "the generator's output", values(hashlib.shake_256(b).digest(128) for b in blocks)


def _hawk(_scheme, step):
    seed_bytes, binary_bytes = (24, 64) if len(step.pk) == 1024 else (40, 128)
    yield "the key's seed", seed(step.sk[:seed_bytes])
    yield "F or G modulo 2", packed(step.sk[seed_bytes : seed_bytes + 2 * binary_bytes])
    n = 8 * binary_bytes
    streams = [hashlib.shake_256(step.sk[:seed_bytes] + bytes([j])) for j in range(4)]
    words = np.array([np.frombuffer(each.digest(n * n // 1024), "<u8") for each in streams])
    bits = np.unpackbits(words.T.ravel().view(np.uint8)).reshape(2, n, -1)
    f_and_g = bits.sum(axis=2, dtype=int) - n // 128
    yield "stream of f and g", values(each.digest(1088) for each in streams)
    yield "f or g", coefficients(f_and_g, 24)
    yield "f or g modulo 2", packed(np.packbits(f_and_g % 2, bitorder="little").tobytes())
    yield "FFT of f or g", spectrum(f_and_g)
    if step.name != "keypair":
        hashed = hashlib.shake_256(step.sm[:32] + step.sk[-n // 16 :]).digest(64)
        start = hashed + step.sk[:seed_bytes] + bytes([1, 0, 0, 0])
        start += step.random[seed_bytes : seed_bytes + 40]
        streams = [hashlib.shake_256(start + bytes([j])) for j in range(4)]
        yield "the sampler's stream", values(each.digest(5 * n + 136) for each in streams)


def _unrevealed(chain, public):
    """A chain's values before the first that is public. Its end always is."""
    return itertools.takewhile(lambda value: value not in public, chain[:-1])


def slh_chain(scheme, sk, layer, leaf, number):
    """FIPS 205, Algorithm 6 and section 11, in a layer's tree 0."""
    n = len(sk) // 4

    def f(kind, step, value):
        if "shake" in scheme:
            address = struct.pack(">I12x4I", layer, kind, leaf, number, step)
            return hashlib.shake_256(sk[2 * n : 3 * n] + address + value).digest(n)
        address = struct.pack(">B8xB3I", layer, kind, leaf, number, step)
        return hashlib.sha256(sk[2 * n : 3 * n].ljust(64, b"\0") + address + value).digest()[:n]

    chain = [f(5, 0, sk[:n])]
    for step in range(15):
        chain.append(f(0, step, chain[-1]))
    return chain


def _sphincs(scheme, step):
    n = len(step.pk) // 2
    yield "SK.seed", seed(step.sk[:n])
    yield "SK.prf", seed(step.sk[n : 2 * n])
    if "haraka" in scheme or "robust" in scheme:
        return
    layers, height = SLH_TREES[re.search(r"\d{3}[sf]", scheme)[0]]
    last = itertools.product(range(1 << height)[-16:], range(2 * n + 3))
    chains = (slh_chain(scheme, step.sk, layers - 1, *each) for each in last)
    yield "WOTS+ secrets", values(v for chain in chains for v in _unrevealed(chain, step.sm))


def xmss_chain(scheme, seeds, place, number):
    """RFC 8391, Algorithm 2, from SP 800-208's PRF_keygen. A place is a layer, tree and leaf."""
    n = len(seeds) // 3
    name = {"sha2": "sha512" if n == 64 else "sha256", "shake256": "shake_256"}.get(
        re.search(r"-(\w+?)_", scheme)[1], "shake_256" if n == 64 else "shake_128"
    )

    def keyed(domain, data):
        state = hashlib.new(name, domain.to_bytes(4 if n == 24 else n, "big") + data)
        return state.digest(n) if "shake" in name else state.digest()[:n]

    def addressed(step, key_and_mask):
        return seeds[2 * n :] + struct.pack(">IQ4x4I", *place, number, step, key_and_mask)

    chain = [keyed(4, seeds[:n] + addressed(0, 0))]
    for step in range(15):
        key, mask = (keyed(3, addressed(step, each)) for each in (0, 1))
        chain.append(keyed(0, key + bytes(a ^ b for a, b in zip(chain[-1], mask, strict=True))))
    return chain


def _xmss(scheme, step):
    n = (len(step.pk) - 4) // 2
    yield "SK_SEED or SK_PRF", seed(step.key_random[: 2 * n])
    total, layers = map(int, re.search(r"_(\d+)(?:-(\d+))?_", scheme).groups("1"))
    leaves = 1 << total // layers
    # Those that making a key ends with, and that its first signature uses or prepares.
    places = {(0, 0, 0), (layers - 1, 0, 0), (layers - 1, 0, leaves - 1), (0, 1, 0), (0, 0, 32)}
    numbered = itertools.product(places, range(2 * n + 3))
    chains = (xmss_chain(scheme, step.key_random, *each) for each in numbered)
    public = step.sm + step.sk
    yield "WOTS+ secrets", values(v for chain in chains for v in _unrevealed(chain, public))


def lms_chain(scheme, seeds, q, i):
    """RFC 8554, Appendix A and section 4.3, in the top tree."""
    n, w = len(seeds) - 16, int(re.search(r"_w(\d)", scheme)[1])
    chain = [seeds[:n]]
    for j in (255, *range(2**w - 1)):
        data = seeds[n:] + struct.pack(">IHB", q, i, j) + chain[-1]
        shake = "shake" in scheme
        chain.append(
            hashlib.shake_256(data).digest(n) if shake else hashlib.sha256(data).digest()[:n]
        )
    return chain[1:]


def _lms(scheme, step):
    height, w = map(int, re.search(r"_h(\d+)_w(\d)", scheme).groups())
    seeds, public = step.key_random, step.sm + step.sk
    yield "SEED", seed(seeds[:-16])
    numbered = itertools.product((0, 32, 2**height - 1), range(256 // w + 9))
    chains = (lms_chain(scheme, seeds, *each) for each in numbered)
    yield "LM-OTS secrets", values(v for chain in chains for v in _unrevealed(chain, public))
    if scheme.count("_h") > 1:
        yield "a lower tree's SEED", seed(lms_chain(scheme, seeds, 0, 0xFFFE)[0])


def _ml_kem(_scheme, step):
    """FIPS 203, Algorithms 13, 14 and 18."""
    k, q = len(step.pk) // 384, 3329
    s = _fields(step.sk[: 384 * k], 12, "little").reshape(k, 256)
    runs = {row[at : at + 8].tobytes() for row in s for at in range(249)}

    def transformed(memory):
        words = np.frombuffer(memory, "<i2").astype(s.dtype) % q
        return [2 * at for at in range(len(words) - 7) if words[at : at + 8].tobytes() in runs]

    yield "z", seed(step.sk[-32:])
    yield "encoded s", packed(step.sk[: 384 * k])
    yield "NTT of s", transformed
    if step.name == "keypair":
        derived = hashlib.sha3_512(step.random[:32] + bytes([k])).digest()[32:]
    else:
        derived = hashlib.sha3_512(step.random + step.sk[-64:-32]).digest()
        yield "the rejection key", seed(hashlib.shake_256(step.sk[-32:] + step.sm).digest(32))
    yield "sigma, or K and r", seed(derived)
    streams = [hashlib.shake_256(derived[-32:] + bytes([n])).digest(272) for n in range(2 * k + 1)]
    yield "stream of the PRF", values(streams)
    bits = [np.unpackbits(np.frombuffer(each, np.uint8), bitorder="little") for each in streams]
    sums = [
        each[: 512 * eta].reshape(256, 2, eta).sum(axis=2, dtype=int)
        for each in bits
        for eta in (2, 3)
    ]
    yield "noise", coefficients([each[:, 0] - each[:, 1] for each in sums], 32)


_FAMILIES = {
    "lms": _lms,
    "ml-kem": _ml_kem,
    "dilithium": _mldsa,
    "falcon": _falcon,
    "hawk": _hawk,
    "sphincs": _sphincs,
    "xmss": _xmss,
}


def searches(family, scheme, step):
    """By the secret's name. Random bytes that the public key or the signature shows are none."""
    public = step.pk + step.sm
    pieces = (step.random[at : at + 8] for at in range(0, len(step.random), 8))
    yield "randomness", seed(b"".join(each for each in pieces if each not in public))
    yield from _FAMILIES[family](scheme, step)
