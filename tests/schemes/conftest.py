"""Schemes as shared libraries, for comparing them with Python's."""

import ctypes
from functools import cache

import pytest

from pqrig.build import build
from pqrig.build.recipes import library
from pqrig.plan import Selection, plan_schemes
from pqrig.plan.jobs import BuildSettings


class _Options(ctypes.Structure):
    _fields_ = (
        ("interface", ctypes.c_int),
        ("prehash", ctypes.c_int),
        ("context", ctypes.c_char_p),
        ("context_bytes", ctypes.c_size_t),
        ("deterministic", ctypes.c_int),
        ("randomness", ctypes.c_char_p),
    )


def _options(interface="pure", prehash=0, context=b"", deterministic=False, randomness=None):
    number = ("pure", "prehash", "internal", "mu").index(interface)
    return ctypes.byref(_Options(number, prehash, context, len(context), deterministic, randomness))


class Library:
    """Calls that fail give None."""

    def __init__(self, path):
        self.c = ctypes.CDLL(str(path))
        self.pk_bytes, self.sk_bytes, self.sig_bytes = (
            ctypes.c_size_t.in_dll(self.c, f"pqrig_{name}_bytes").value
            for name in ("public_key", "secret_key", "signature")
        )

    def keypair(self, seed=None):
        pk, sk = map(ctypes.create_string_buffer, (self.pk_bytes, self.sk_bytes))
        if seed is None:
            assert self.c.crypto_sign_keypair(pk, sk) == 0
        else:
            assert self.c.crypto_sign_seed_keypair(pk, sk, seed) == 0
        return pk.raw, sk.raw

    def sign(self, sk, message, **options):
        sig, length = ctypes.create_string_buffer(self.sig_bytes), ctypes.c_size_t()
        start = sig, ctypes.byref(length), message, ctypes.c_size_t(len(message))
        if options:
            status = self.c.crypto_sign_signature_with(*start, _options(**options), sk)
        else:
            status = self.c.crypto_sign_signature(*start, sk)
        return None if status else sig.raw[: length.value]

    def verify(self, pk, message, sig, **options):
        start = sig, ctypes.c_size_t(len(sig)), message, ctypes.c_size_t(len(message))
        if options:
            return self.c.crypto_sign_verify_with(*start, _options(**options), pk) == 0
        return self.c.crypto_sign_verify(*start, pk) == 0


@pytest.fixture(scope="session")
def scheme(catalog, host, build_root):
    """The fastest selected implementation, as a Library."""

    @cache
    def load(select):
        request = Selection([select], settings=BuildSettings(werror=True))
        jobs = plan_schemes(catalog, host.machine, request).jobs
        if not jobs:
            pytest.skip(f"{select} does not run on this processor")
        job = max(jobs, key=lambda each: each.implementation.priority)
        return Library(build(*library(job, build_root, shared=True)))

    return load
