import re

import numpy as np
import pytest

REFERENCES = {"fft": np.fft.fftn, "ifft": np.fft.ifftn, "rfft": np.fft.rfftn, "irfft": np.fft.irfftn}


@pytest.fixture
def fusefft(build, run):
    return lambda *words, **options: run(build / "bin/fusefft", *words, **options)


@pytest.fixture
def transform(fusefft, tmp_path):
    def transform(command, array, *words, version=None):
        with (tmp_path / "in.npy").open("wb") as file:
            np.lib.format.write_array(file, array, version)
        fusefft(command, tmp_path / "in.npy", "-o", tmp_path / "out.npy", *words)
        return np.load(tmp_path / "out.npy")

    return transform


@pytest.fixture
def refusal(fusefft, tmp_path):
    def refusal(command, *words):
        (tmp_path / "out.npy").write_text("earlier result")
        before = sorted(tmp_path.iterdir())
        done = fusefft(command, tmp_path / "in.npy", "-o", tmp_path / "out.npy", *words, check=False)
        assert done.returncode == 1
        assert (tmp_path / "out.npy").read_text() == "earlier result"
        assert sorted(tmp_path.iterdir()) == before
        return done.stderr

    return refusal


def sample(shape, dtype="f8"):
    values = np.random.default_rng(1).uniform(0, 100, (2, *shape))
    if np.dtype(dtype).kind == "b":
        return values[0] > 50
    return (values[0] + 1j * values[1] if np.dtype(dtype).kind == "c" else values[0]).astype(dtype)


def assert_close(actual, expected):
    assert actual.shape == expected.shape
    assert np.linalg.norm(actual - expected) <= 5 * np.finfo(actual.dtype).eps * np.linalg.norm(expected)


@pytest.mark.parametrize("command", REFERENCES)
@pytest.mark.parametrize("axes", [None, (-1,), (0,), (2, 0)])
@pytest.mark.parametrize("order", "CF")
def test_follows_numpy(transform, command, axes, order):
    array = np.asarray(sample((6, 5, 37), "f8" if command == "rfft" else "c16"), order=order)
    words = ["--axes", ",".join(map(str, axes))] if axes else []
    assert_close(transform(command, array, *words), REFERENCES[command](array, axes=axes))


@pytest.mark.parametrize("words", [["--axes", "0"], ["--axes", "-1,0"], ["--axes", "2", "--axes", "-2"]])
def test_axes_may_come_before_the_file(fusefft, tmp_path, words):
    array = sample((3, 4, 5))
    np.save(tmp_path / "in.npy", array)
    fusefft("fft", *words, tmp_path / "in.npy", "-o", tmp_path / "out.npy")
    axes = [int(axis) for axis in ",".join(words[1::2]).split(",")]
    assert_close(np.load(tmp_path / "out.npy"), np.fft.fftn(array, axes=axes))


@pytest.mark.parametrize("dtype", ["?", "i1", "u1", ">i2", "u2", "i4", ">u4", "i8", "u8", ">f8", ">c16", "g", "G"])
def test_takes_any_numbers_in_double(transform, dtype):
    array = sample((4, 9), dtype)
    result = transform("fft", array)
    assert result.dtype == np.complex128
    assert_close(result, np.fft.fftn(array.astype("c16")))


@pytest.mark.parametrize("dtype", ["f2", ">f2", "f4", ">f4", "c8", ">c8"])
def test_keeps_single_precision(transform, dtype):
    array = sample((4, 9), dtype)
    result = transform("fft", array)
    assert result.dtype == np.complex64
    assert_close(result, np.fft.fftn(array.astype("c16")))


@pytest.mark.parametrize("major", [1, 2, 3])
def test_reads_every_format_version(transform, major):
    array = sample((10,))
    assert_close(transform("rfft", array, "--device", "cpu", version=(major, 0)), np.fft.rfft(array))


def test_inverts_to_an_odd_length(transform):
    array = sample((3, 7))
    assert_close(transform("irfft", np.fft.rfftn(array), "--length", 7), array)


def test_an_empty_batch_gives_an_empty_result(transform):
    assert transform("rfft", np.zeros((0, 16)), "--axes", 1).shape == (0, 9)


def test_may_replace_its_input_through_a_link(fusefft, tmp_path):
    array = sample((8,))
    np.save(tmp_path / "data.npy", array)
    (tmp_path / "link.npy").symlink_to("data.npy")
    fusefft("fft", tmp_path / "link.npy", "-o", tmp_path / "link.npy")
    assert_close(np.load(tmp_path / "data.npy"), np.fft.fft(array))


@pytest.mark.parametrize(
    ("array", "words", "reason"),
    [
        (np.array([1, "a"], object), ["fft"], "Python objects"),
        (np.array(["a"]), ["fft"], "not numbers"),
        (np.zeros(2, "M8[s]"), ["fft"], "not numbers"),
        (np.zeros(2, [("shape", "f4")]), ["fft"], "records"),
        (np.array(1.0), ["fft"], "single number"),
        (np.zeros((0, 4)), ["fft"], "axis 0"),
        (np.zeros(4, "c8"), ["rfft"], "it is complex"),
        (np.zeros(4), ["fft", "--axes", "1"], "from -1 to 0"),
        (np.zeros(4), ["fft", "--axes", "0,-1"], "twice"),
        (np.zeros(4), ["irfft", "--length", "9"], "6 or 7"),
    ],
)
def test_says_what_is_wrong_with_an_array(refusal, tmp_path, array, words, reason):
    np.save(tmp_path / "in.npy", array)
    assert reason in refusal(*words)


@pytest.mark.parametrize(
    ("size", "reason"), [(0, "not a .npy"), (8, "truncated"), (50, "truncated"), (-1, "truncated")]
)
def test_refuses_a_truncated_file(refusal, tmp_path, size, reason):
    path = tmp_path / "in.npy"
    np.save(path, np.zeros(10))
    path.write_bytes(path.read_bytes()[:size])
    assert reason in refusal("fft")


def test_refuses_a_missing_file(refusal):
    assert "No such file" in refusal("fft")


def test_never_falls_back_from_the_gpu(refusal, tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    np.save(tmp_path / "in.npy", np.zeros(4))
    assert "cannot use the GPU" in refusal("fft", "--device", "cuda")


def test_explains_for_an_absent_gpu(fusefft):
    text = fusefft("explain", "384x384", "--kind", "r2c", "--batch", 1000, "--gpu", "T4").stdout
    assert "real-to-complex transform of 384x384, batch 1000 on T4" in text
    assert "pass 1: length 384 as real " in text
    assert "L2 cache -> output" in text
    assert "trips to memory: 1" in text


def test_doctor_says_what_is_missing(fusefft, tmp_path):
    text = fusefft("doctor", FUSEFFT_NVRTC=tmp_path / "absent.so", FUSEFFT_CACHE_DIR=tmp_path).stdout
    assert "missing  NVRTC" in text
    assert f"found    kernel cache: {tmp_path}" in text
    assert "on the CPU by default" in text


def test_the_efforts_differ_in_their_kernels_and_not_in_their_arithmetic(build, run):
    explain = [build / "bin/fusefft", "explain", 65536, "--batch", 1000, "--gpu", "H100"]
    automatic, tuned, quick = (run(*explain, FUSEFFT_EFFORT=each).stdout for each in ("automatic", "tuned", "quick"))
    assert automatic == tuned
    assert "in clusters of" in tuned
    assert "in a general kernel" in quick
    passes = [re.findall(r"length \d+ as [\d*]+", text)[:2] for text in (tuned, quick)]
    assert passes[0] == passes[1] != []
