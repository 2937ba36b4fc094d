"""fusefft convolve and fusefft spectrogram."""

import os
import pty
import subprocess
from pathlib import Path

import matplotlib.image
import numpy as np
import pytest
import scipy.signal
import soundfile

RANDOM = np.random.default_rng(1)
PLOT = np.s_[40:552, 85:1085]


@pytest.fixture
def fusefft(build, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words, **options: run(build / "bin/fusefft", *words, **options)


@pytest.fixture
def refusal(fusefft, tmp_path):
    def refusal(*words):
        output = tmp_path / words[words.index("-o") + 1]
        output.write_text("earlier result")
        before = sorted(tmp_path.iterdir())
        done = fusefft(*words, check=False)
        assert (done.returncode, output.read_text(), sorted(tmp_path.iterdir())) == (1, "earlier result", before)
        return done.stderr

    return refusal


def assert_close(actual, expected):
    assert actual.shape == expected.shape
    assert np.linalg.norm(actual - expected) <= 10 * np.finfo(actual.dtype).eps * np.linalg.norm(expected)


def noise(shape, dtype="f8"):
    values = RANDOM.uniform(-1, 1, shape)
    return (values + 1j * RANDOM.uniform(-1, 1, shape) if np.dtype(dtype).kind == "c" else values).astype(dtype)


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize("correlates", [False, True])
@pytest.mark.parametrize(
    ("signal", "taps", "dtype"),
    [
        (noise(1000, "f4"), noise(32, "f4"), "f4"),
        (noise(20, ">f8"), noise(101, "c8"), "c16"),
        (np.asfortranarray(noise((30, 7, 20), "c8")), noise((4, 1, 5), "f4"), "c8"),
        (np.arange(-60, 60, dtype="i2").reshape(10, 12), np.asfortranarray(noise((3, 4), "f4")), "f8"),
    ],
)
def test_convolves_arrays_as_scipy_does(fusefft, signal, taps, dtype, mode, correlates):
    np.save("signal.npy", signal)
    np.save("filter.npy", taps)
    fusefft("convolve", "signal.npy", "filter.npy", "-o", "out.npy", "--mode", mode, *["--correlate"] * correlates)
    reference = scipy.signal.correlate if correlates else scipy.signal.convolve
    wide = np.result_type(dtype, "f8")
    assert np.load("out.npy").dtype == dtype
    assert_close(np.load("out.npy"), reference(signal.astype(wide), taps.astype(wide), mode, method="fft"))


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize("shape", [(2_500_000,), (2500, 1000)])
def test_the_pieces_of_a_long_array_join_up(fusefft, shape, mode):
    signal, taps = np.asfortranarray(noise(shape, "f4")), noise((10,) * len(shape), "f4")
    np.save("signal.npy", signal)
    np.save("filter.npy", taps)
    fusefft("convolve", "signal.npy", "filter.npy", "-o", "out.npy", "--mode", mode)
    assert_close(np.load("out.npy"), scipy.signal.fftconvolve(signal.astype("f8"), taps.astype("f8"), mode))


@pytest.mark.parametrize(
    ("name", "subtype", "rate", "channels", "filters"),
    [
        ("a.wav", "PCM_16", 44100, 2, 1),
        ("a.WAV", "PCM_U8", 8000, 1, 2),
        ("a.wav", "ULAW", 8000, 1, 1),
        ("a.wav", "DOUBLE", 192000, 6, 6),
        ("a b.flac", "PCM_24", 96000, 3, 1),
        ("a.aiff", "PCM_32", 22050, 2, 2),
        ("a.ogg", "VORBIS", 48000, 2, 1),
        ("a.mp3", "MPEG_LAYER_III", 44100, 2, 1),
    ],
)
def test_convolves_each_channel_of_any_audio(fusefft, name, subtype, rate, channels, filters):
    soundfile.write(name, noise((5000, channels)) / 2, rate, subtype)
    soundfile.write("room.wav", noise((300, filters)), rate, "FLOAT")
    fusefft("convolve", name, "room.wav", "-o", "out.wav")
    expected = scipy.signal.fftconvolve(
        *(soundfile.read(each, always_2d=True)[0] for each in (name, "room.wav")), axes=0
    )
    actual, actual_rate = soundfile.read("out.wav", always_2d=True)
    assert (actual_rate, actual.shape) == (rate, expected.shape)
    # Decoders of lossy formats differ in their last digits.
    assert np.linalg.norm(actual - expected) < 1e-5 * np.linalg.norm(expected)
    assert abs(actual).max() > 1


def test_takes_an_array_as_the_filter_of_audio(fusefft):
    soundfile.write("in.wav", noise((999, 2)), 16000, "FLOAT")
    np.save("filter.npy", np.array([0, 0.5], "f4"))
    for name in ("out.npy", "out.flac"):
        fusefft("convolve", "in.wav", "filter.npy", "-o", name)
    expected = np.pad(soundfile.read("in.wav")[0] / 2, ((1, 0), (0, 0)))
    assert_close(np.load("out.npy"), expected)
    np.testing.assert_allclose(soundfile.read("out.flac")[0], expected, atol=1e-6)


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["convolve", "stereo.wav", "fast.wav", "-o", "out.wav"], "8000 and 16000 Hz"),
        (["convolve", "stereo.wav", "three.wav", "-o", "out.wav"], "as many channels"),
        (["convolve", "stereo.wav", "stereo.wav", "-o", "out.flac"], "past its full scale"),
        (["convolve", "stereo.wav", "stereo.wav", "-o", "out.txt"], ".wav"),
        (["convolve", "stereo.wav", "wide.npy", "-o", "out.wav"], "Transpose it"),
        (["convolve", "row.npy", "row.npy", "-o", "out.wav"], "no sample rate"),
        (["convolve", "wide.npy", "row.npy", "-o", "out.npy"], "as many axes"),
        (["convolve", "wide.npy", "tall.npy", "-o", "out.npy", "--mode", "valid"], "no valid result"),
        (["convolve", "text.wav", "row.npy", "-o", "out.npy"], "cannot read text.wav as audio"),
        (["convolve", "cut.flac", "row.npy", "-o", "out.npy"], "cannot read cut.flac"),
        (["convolve", "absent.wav", "row.npy", "-o", "out.npy"], "No such file"),
        (["spectrogram", "empty.wav", "-o", "out.png"], "no samples"),
        (["spectrogram", "nan.wav", "-o", "out.png"], "not numbers"),
        (["spectrogram", "row.npy", "-o", "out.png"], "no sample rate"),
        (["spectrogram", "stereo.wav", "-o", "stereo.wav"], ".png"),
    ],
)
def test_says_what_is_wrong(refusal, tmp_path, words, reason):
    for name, shape, rate in [
        ("stereo", (500, 2), 8000),
        ("fast", 9, 16000),
        ("three", (9, 3), 8000),
        ("empty", 0, 8000),
    ]:
        soundfile.write(f"{name}.wav", noise(shape), rate)
    soundfile.write("nan.wav", [0, np.nan], 8000, "FLOAT")
    soundfile.write("cut.flac", noise(50000), 8000)
    os.truncate("cut.flac", 50000)
    for name, shape in [("row", 5), ("wide", (2, 5)), ("tall", (5, 2))]:
        np.save(f"{name}.npy", noise(shape))
    (tmp_path / "text.wav").write_text("not audio at all")
    assert reason in refusal(*words)


@pytest.mark.parametrize(
    "words", [["convolve", "long.wav", "filter.npy", "-o", "out.wav"], ["spectrogram", "long.wav", "-o", "out.png"]]
)
def test_a_long_file_takes_no_more_memory_and_shows_progress_on_a_terminal(build, fusefft, words):
    np.save("filter.npy", noise(100, "f4"))
    peaks = []
    for samples in (3_000_000, 12_000_000):
        with soundfile.SoundFile("long.wav", "w", 48000, 1) as file:
            for _ in range(samples // 1_000_000):
                file.write(noise(1_000_000))
        reader, terminal = pty.openpty()
        process = subprocess.Popen([build / "bin/fusefft", *words, "--device", "cpu"], stderr=terminal)
        assert "%" in os.read(reader, 100).decode()
        peak = 0
        while process.poll() is None:
            with Path(f"/proc/{process.pid}/status").open() as status:
                peak = max([peak, *(int(line.split()[1]) for line in status if line.startswith("VmHWM"))])
        assert process.returncode == 0
        peaks.append(peak)
    assert 0 < peaks[1] < peaks[0] + 8000
    assert fusefft(*words).stderr == ""


@pytest.mark.parametrize(
    ("rate", "channels", "seconds", "window"), [(8000, 1, 2, 1024), (44100, 3, 30, 4096), (96000, 2, 0.1, 256)]
)
def test_a_spectrogram_has_each_tone_at_its_time_and_pitch(fusefft, rate, channels, seconds, window):
    time = np.arange(int(rate * seconds)) / rate
    samples = np.zeros((len(time), channels))
    samples[:, -1] = np.sin(2 * np.pi * rate * np.where(time < seconds / 4, 1 / 8, 3 / 8) * time)
    soundfile.write("tones.wav", samples / 2, rate)
    fusefft("spectrogram", "tones.wav", "-o", "out.png", "--window", window)
    picture = matplotlib.image.imread("out.png")[..., :3].sum(axis=2)
    rows = picture[PLOT][::-1].argmax(axis=0)
    np.testing.assert_allclose(rows[:220], 128, atol=3)
    np.testing.assert_allclose(rows[280:], 384, atol=3)
    for margin in (np.s_[:, :35], np.s_[585:, :], np.s_[:, -30:]):
        assert picture[margin].min() < 1, "an axis has no label"


def test_an_interrupted_run_leaves_nothing(build, fusefft, tmp_path):
    soundfile.write("in.wav", noise(8_000_000), 8000)
    np.save("filter.npy", noise(50_000))
    words = ["convolve", "in.wav", "filter.npy", "-o", "out.wav", "--device", "cpu"]
    with subprocess.Popen([build / "bin/fusefft", *words]) as process:
        while process.poll() is None and len(list(tmp_path.iterdir())) == 2:
            pass
        process.terminate()
    assert (process.returncode, sorted(path.name for path in tmp_path.iterdir())) == (-15, ["filter.npy", "in.wav"])


def test_a_draft_is_as_private_as_the_file_that_it_replaces(build, fusefft, tmp_path):
    soundfile.write("in.wav", noise(8_000_000), 8000)
    np.save("filter.npy", noise(50_000))
    (tmp_path / "out.wav").touch(0o600)
    words = ["convolve", "in.wav", "filter.npy", "-o", "out.wav", "--device", "cpu"]
    modes = []
    with subprocess.Popen([build / "bin/fusefft", *words], umask=0o022) as process:
        while process.poll() is None and not modes:
            modes = [path.stat().st_mode & 0o777 for path in tmp_path.glob(".*") if path.stat().st_size > 0]
        process.terminate()
    assert modes == [0o600]


@pytest.mark.parametrize("samples", [1, 5000])
def test_draws_silence(fusefft, samples):
    soundfile.write("silence.wav", np.zeros(samples), 8000)
    fusefft("spectrogram", "silence.wav", "-o", "out.png")
    assert matplotlib.image.imread("out.png")[PLOT][..., :3].max() < 0.1
