"""The lattice schemes' transforms and encodings, straight from their definitions."""

import hashlib
import re

import numpy as np

FALCON_Q, DILITHIUM_Q = 12289, 8380417


def bit_reversed(count):
    bits = count.bit_length() - 1
    return np.array([int(f"{i:0{bits}b}"[::-1], 2) for i in range(count)])


def ntt_matrix(n, root, q):
    """Row i evaluates at the odd power 2 rev(i) + 1 of a primitive 2n-th root."""
    powers = np.array([pow(root, k, q) for k in range(2 * n)])
    return powers[np.outer(2 * bit_reversed(n) + 1, np.arange(n)) % (2 * n)]


def fft_matrix(n):
    """Row i evaluates at a root of x^(n/2) - i."""
    return np.exp(1j * np.pi / n * np.outer(4 * bit_reversed(n // 2) + 1, np.arange(n)))


def falcon_kernels(n):
    root = pow(7, 1024 // n, FALCON_Q)

    def ntt(matrix):
        return lambda data: (
            (matrix @ (np.frombuffer(data, "<u2") & 0x1FFF) % FALCON_Q).astype("<u2").tobytes()
        )

    def rounded(values):
        """Two coefficients of an inverse can be exact ties, which rounding noise must not break."""
        return np.rint(np.round(256 * values, 7)).astype("<i4").tobytes()

    def fft(data):
        values = roots @ np.frombuffer(data, np.int8)
        return rounded(np.concatenate([values.real, values.imag]))

    def inverse_fft(data):
        real, imaginary = np.frombuffer(data, np.int8).reshape(2, -1)
        return rounded((roots.conj().T @ (real + 1j * imaginary)).real * 2 / n)

    roots = fft_matrix(n)
    return {
        f"falcon-ntt-{n}": ntt(ntt_matrix(n, root, FALCON_Q)),
        f"falcon-intt-{n}": ntt(ntt_matrix(n, pow(root, -1, FALCON_Q), FALCON_Q).T),
        f"falcon-fft-{n}": fft,
        f"falcon-ifft-{n}": inverse_fft,
    }


def dilithium_kernels():
    from dilithium_py import ml_dsa

    def ntt(matrix, scale):
        def transform(data):
            values = matrix @ (np.frombuffer(data, "<u4") & 2**22 - 1) % DILITHIUM_Q
            return (values * scale % DILITHIUM_Q).astype("<u4").tobytes()

        return transform

    def expansion(scheme):
        def expand(rho):
            a = scheme._expand_matrix_from_seed(rho)
            rows = np.array([a[i, j].coeffs for i in range(scheme.k) for j in range(scheme.l)])
            return (np.arange(1, len(rows) + 1) @ rows).astype("<u4").tobytes()

        return expand

    inverse = ntt_matrix(256, pow(1753, -1, DILITHIUM_Q), DILITHIUM_Q).T
    return {
        "ml-dsa-ntt": ntt(ntt_matrix(256, 1753, DILITHIUM_Q), 1),
        "ml-dsa-intt": ntt(inverse, 2**24),
        **{f"ml-dsa-{n}-matrix": expansion(getattr(ml_dsa, f"ML_DSA_{n}")) for n in (44, 65, 87)},
    }


def bits_of(data):
    return f"{int.from_bytes(data):0{8 * len(data)}b}"


def bytes_of(bits):
    bits += "0" * (-len(bits) % 8)
    return int(bits, 2).to_bytes(len(bits) // 8)


def fields(data, width, *, signed):
    bits = np.unpackbits(np.frombuffer(data, np.uint8)).reshape(-1, width)
    return bits @ (1 << np.arange(width)[::-1]) - signed * bits[:, 0].astype(int) * 2**width


def decompress(body, n):
    codes = re.findall("([01])([01]{7})(0*)1", bits_of(body))[:n]
    return np.array([(-1) ** int(s) * (int(low, 2) + 128 * len(high)) for s, low, high in codes])


def compress(values):
    return "".join(f"{int(v < 0)}{abs(v) & 127:07b}{'0' * (abs(v) >> 7)}1" for v in values)


def hash_to_point(data, n):
    drawn = np.frombuffer(hashlib.shake_256(data).digest(3 * n), ">u2").astype(int)
    return drawn[drawn < 5 * FALCON_Q][:n] % FALCON_Q


def ml_kem_kernels():
    """FIPS 203, (4.12) to (4.14): the even and the odd coefficients are transformed apart."""
    q = 3329

    def ntt(matrix):
        return lambda data: (
            (matrix @ (np.frombuffer(data, "<u2") & 0x7FF).reshape(-1, 2) % q)
            .astype("<u2")
            .tobytes()
        )

    def product(data):
        bits = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little").reshape(-1, 12)
        (a0, a1), (b0, b1) = (
            (bits @ (1 << np.arange(12))).reshape(2, 3, 128, 2).transpose(0, 3, 1, 2)
        )
        c = (
            np.stack([a0 * b0 + a1 * b1 * forward[:, 1], a0 * b1 + a1 * b0], axis=-1).sum(axis=0)
            % q
        )
        return np.packbits(c.reshape(-1, 1) >> np.arange(12) & 1, bitorder="little").tobytes()

    forward = ntt_matrix(128, 17, q)
    return {
        "ml-kem-ntt": ntt(forward),
        "ml-kem-intt": ntt(ntt_matrix(128, pow(17, -1, q), q).T * pow(128, -1, q)),
        "ml-kem-basemul": product,
    }
