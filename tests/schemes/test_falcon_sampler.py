"""Falcon's sampler, as docs/falcon-sampler.md derives it: SamplerZ, the tree, whole signatures."""

import gzip
import json
import re
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from pqrig.catalog import TREE, load_catalog
from schemes import falcon_specification as spec
from schemes import lattice_oracles as oracle

HERE = Path(__file__).parent
SETS = ("falcon-512", "falcon-1024", "falcon-padded-512", "falcon-padded-1024")
Q = spec.Q
# Every sample is seeded. A sound sampler would fail one check in this many seeds.
LEAST_P = 1e-4


def full(*values):
    return pytest.param(*values, marks=pytest.mark.full)


@pytest.fixture
def planted(tmp_path):
    """A catalog with falcon-512/planted, which is `portable` with one edit."""

    def plant(names, sound, faulty):
        folder = tmp_path / "crypto_sign/falcon/planted"
        folder.mkdir(parents=True)
        sources = {name: (TREE / "crypto_sign/falcon" / name).read_text() for name in names}
        assert sound in "".join(sources.values())
        for name, source in sources.items():
            (folder / name).write_text(source.replace(sound, faulty))
        (folder / "implementation.toml").write_text('summary = "Biased"\nuses = ["portable"]\n')
        return load_catalog([tmp_path])

    return plant


@pytest.mark.parametrize("n", [512, 1024])
@pytest.mark.parametrize("code", ["portable", "emulated"])
def test_sampler_z_gives_its_vectors_from_exactly_their_bytes(run_c, shared, n, code):
    text = gzip.decompress((shared / f"vectors/falcon-r3/samplerz-{n}.json.gz").read_bytes())
    cases = json.loads(text)
    lines = "".join(f"{case['mu']!r} {case['sigma']!r} {case['octets']}\n" for case in cases)
    output = run_c(
        HERE / "falcon_sampler.c",
        f"falcon-{n}/{code}",
        backends={"keccak": "portable-x5"},
        stdin=lines.encode(),
    )
    assert output.decode().splitlines() == [f"{case['z']} 0" for case in cases]


def sampler_z_p_values(run_c, select, n, count, **options):
    """Of the histograms, of their mean and variance, and of the bytes that each one takes."""
    widths = (spec.SIGMA_MIN[n], 1.5, spec.SIGMA_MAX)
    cases = [(mu, sigma) for mu in (0.0, -1e-20, 0.5, -91.9, 30000.25) for sigma in widths]
    lines = "".join(f"{mu!r} {sigma!r} {count}\n" for mu, sigma in cases)
    output = run_c(HERE / "falcon_histogram.c", select, stdin=lines.encode(), **options)
    table = np.array(output.split(), int).reshape(len(cases), -1)
    shapes, moments = [], []
    for (mu, sigma), seen in zip(cases, table[:, :-1], strict=True):
        deviations = (np.floor(mu) + np.arange(-20, 21) - mu) / sigma
        moments.append([seen @ deviations, seen @ (deviations**2 - 1) / 2**0.5])
        expected = stats.norm.pdf(deviations)
        expected *= count / expected.sum()
        bins = np.arange(41).clip(*np.flatnonzero(expected > 10)[[0, -1]])
        pooled = (np.bincount(bins - bins[0], each) for each in (seen, expected))
        shapes.append(stats.chisquare(*pooled).pvalue)
    # A trial takes 11 bytes, and one more each time that a byte ties.
    trials = table[:, -1] / (11 + 1 / 255)
    half_gaussian = np.exp(-(np.arange(19) ** 2) / (2 * spec.SIGMA_MAX**2)).sum()
    accepted = spec.SIGMA_MIN[n] * (2 * np.pi) ** 0.5 / (2 * half_gaussian)
    excess = (trials * accepted - count) / (count * (1 - accepted)) ** 0.5
    return {
        "each shape": min(shapes) * len(cases),
        "all shapes": stats.combine_pvalues(shapes).pvalue,
        "moments": stats.chi2.sf((np.sum(moments, axis=0) ** 2).sum() / (count * len(cases)), 2),
        "trials": stats.chi2.sf((excess**2).sum(), len(cases)),
    }


@pytest.mark.parametrize(
    ("n", "code", "count"),
    [
        (512, "portable", 200_000),
        full(1024, "portable", 2_000_000),
        full(512, "emulated", 200_000),
        full(512, "avx2-fma", 2_000_000),
    ],
)
def test_sampler_z_is_gaussian_and_rejects_as_often_at_any_centre_and_width(run_c, n, code, count):
    p_values = sampler_z_p_values(run_c, f"falcon-{n}/{code}", n, count)
    assert min(p_values.values()) > LEAST_P, p_values


@pytest.mark.parametrize(
    ("sound", "faulty", "check"),
    [
        full("0x54d32b181f3f7d", "0x55d32b181f3f7d", "all shapes"),  # 1/256 moves from 1 to 2
        full("real_of(z), r)", "real_of(z), real_add(r, REAL(0.01)))", "all shapes"),
        full("(2 * FALCON_SIGMA_MAX", "(2.02 * FALCON_SIGMA_MAX", "moments"),
        full("inverse_sigma, REAL(FALCON_SIGMA_MIN)", "REAL(0.7), REAL(1.0)", "trials"),
    ],
)
def test_a_bias_planted_in_sampler_z_is_found(run_c, planted, sound, faulty, check):
    catalog = planted(["sampler.c", "sampler_constants.h"], sound, faulty)
    p_values = sampler_z_p_values(run_c, "falcon-512/planted", 512, 200_000, catalog=catalog)
    assert p_values[check] < LEAST_P, p_values


@pytest.mark.full
@pytest.mark.parametrize(
    ("n", "keccak", "pairs"),
    [(512, "portable-x5", 200_000), (512, "portable", 10**7), (1024, "avx2-x4", 10**7)],
)
def test_looking_ahead_gives_the_same_samples_from_the_same_bytes(run_c, n, keccak, pairs):
    options = {"backends": {"keccak": keccak}, "defines": {"PAIRS": pairs}}
    output = run_c(HERE / "falcon_lookahead.c", f"falcon-{n}/avx2", **options)
    agreeing, ties = map(int, output.split())
    assert agreeing == pairs
    assert ties > pairs / 200


def assert_same_walk(run_c, select, basis, c, calls, s2):
    """`calls` has a row of mu, 1 / sigma and the result for each call of SamplerZ."""
    numbers = np.concatenate([*basis, c, calls[:, 2]]).astype(int)
    output = run_c(HERE / "falcon_tree.c", select, stdin=" ".join(map(str, numbers)).encode())
    ours, our_s2 = np.split(np.array(output.split(), float), [4 * len(c)])
    np.testing.assert_allclose(ours[0::2], calls[:, 0], rtol=0, atol=1e-9)
    np.testing.assert_allclose(ours[1::2], calls[:, 1], rtol=1e-11)
    np.testing.assert_array_equal(our_s2, s2)


def basis_of(sk, n):
    small = oracle.fields(sk[1:-n], 6 if n == 512 else 5, signed=True)
    return *small.reshape(2, n), oracle.fields(sk[-n:], 8, signed=True)


@pytest.mark.parametrize(
    ("n", "code"), [(512, "portable"), full(1024, "portable"), full(512, "avx2-fma")]
)
def test_the_tree_asks_for_the_centres_and_widths_of_the_specifications(run_c, scheme, n, code):
    for seed in range(3):
        basis = basis_of(scheme(f"falcon-{n}").keypair(bytes([seed]) * 48)[1], n)
        random, calls = np.random.default_rng(seed), []

        def sampler_z(mu, sigma, random=random, calls=calls):
            calls.append((mu, 1 / sigma, round(random.normal(mu, sigma))))
            return calls[-1][2]

        c = random.integers(-(Q // 2), Q // 2, n, endpoint=True)
        s2 = spec.sample(basis, c, sampler_z)
        assert_same_walk(run_c, f"falcon-{n}/{code}", basis, c, np.array(calls), s2)


@pytest.mark.parametrize("n", [512, full(1024)])
def test_the_tree_follows_the_authors_trace_of_a_signature(run_c, shared, n):
    path = shared / f"vectors/falcon-r3/test-vector-sampler-falcon{n}.txt.gz"
    text = gzip.decompress(path.read_bytes()).decode()
    *basis, c, s2 = (
        np.array(re.search(f"^{name} = (.*)", text, re.MULTILINE)[1].split(), int)
        for name in ("f", "g", "F", "hashed message", "signature vector")
    )
    columns = (r"mu +=.*\((.*)\)", r"1/sigma =.*\((.*)\)", r"Accepted, ret = (.*)")
    calls = np.array([re.findall(column, text) for column in columns], float).T
    assert_same_walk(run_c, f"falcon-{n}/portable", basis, c, calls, s2)


def signature_p_values(run_c, select, count, **options):
    """(s1, s2) must be spherical: in its coefficients, and along and across the key's (g, -f)."""
    output = run_c(HERE / "falcon_signatures.c", select, defines={"COUNT": count}, **options)
    pk, sk, *signatures = map(bytes.fromhex, re.findall("[0-9a-f]{1000,}", output.decode()))
    assert len(signatures) == count, output[-200:]
    n = 1 << pk[0]
    h = spec.fft(oracle.fields(pk[1:], 14, signed=False))
    f, g, _ = map(spec.fft, basis_of(sk, n))
    s2 = np.array([oracle.decompress(each[41:], n) for each in signatures])
    c = np.array([oracle.hash_to_point(each[1:41], n) for each in signatures])
    s1 = (c - np.rint(spec.inverse_fft(spec.fft(s2) * h)) + Q // 2) % Q - Q // 2
    s1, s2 = s1 / spec.SIGMA[n], s2 / spec.SIGMA[n]

    one, two, size = spec.fft(s1), spec.fft(s2), np.hypot(abs(f), abs(g))
    along, across = (one * g.conj() - two * f.conj()) / size, (one * f + two * g) / size
    halves = [each[:, : n // 2] * (2 / n) ** 0.5 for each in (along, across)]
    frames = {
        "coefficients": [s1, s2],
        "key's frame": [spec.inverse_fft(along), spec.inverse_fft(across)],
        "spectrum": [part for each in halves for part in (each.real, each.imag)],
    }
    p_values = {}
    for name, frame in frames.items():
        normal = np.hstack(frame)
        variances = stats.chi2.cdf((normal**2).sum(axis=0), count)
        p_values[f"{name}: variances"] = stats.kstest(variances, "uniform").pvalue
        p_values[f"{name}: means"] = stats.kstest(normal.sum(axis=0) / count**0.5, "norm").pvalue
        p_values[f"{name}: kurtosis"] = stats.kurtosistest(normal, axis=None).pvalue
    correlations = (halves[0] * halves[1].conj()).mean(axis=0) / 2
    p_values["correlations"] = stats.kstest(count * abs(correlations) ** 2, "expon").pvalue
    return p_values


WHERE = {
    **dict.fromkeys(("portable", "textbook", "emulated", "avx2", "avx2-fma"), ("host", 3000)),
    **dict.fromkeys(("neon", "neon-fma", "neon-fcmla"), ("qemu-aarch64", 500)),
    "m4": ("mps2-an386", 200),
}


def test_whole_signatures_are_tested_for_every_set_and_implementation(catalog):
    ours = {each.label for each in catalog.implementations if each.label.startswith("falcon-")}
    assert ours == {f"{name}/{code}" for name in SETS for code in WHERE}


@pytest.mark.parametrize(
    ("select", "platform", "count"),
    [
        ("falcon-512/portable", "host", 500),
        *(full(f"{name}/{code}", *where) for name in SETS for code, where in WHERE.items()),
    ],
)
def test_signatures_are_spherical_gaussians_that_show_nothing_of_the_key(
    run_c, select, platform, count
):
    p_values = signature_p_values(run_c, select, count, platform=platform)
    assert min(p_values.values()) > LEAST_P, p_values


@pytest.mark.parametrize(
    ("sound", "faulty"),
    [
        full("real_neg(skews[k])", "real_neg(real_half(skews[k]))"),
        full("leaves[half]", "leaves[half & 0]"),
        full("REAL(1 / FALCON_SIGMA)", "REAL(0.99 / FALCON_SIGMA)"),
    ],
)
def test_a_bias_planted_in_the_tree_shows_in_whole_signatures(run_c, planted, sound, faulty):
    catalog = planted(["trapdoor.c"], sound, faulty)
    p_values = signature_p_values(run_c, "falcon-512/planted", 500, catalog=catalog)
    assert min(p_values.values()) < LEAST_P, p_values
