"""An audio file gives all of its samples, or an error that names the cause."""

import io
import os
import struct
from pathlib import Path

import numpy as np
import pytest
import soundfile

RATE = 44100
SAMPLES = np.random.default_rng(1).uniform(-0.5, 0.5, 40_001)
ID3V1 = b"TAG" + b"title".ljust(125, b"\0")
ID3V2 = b"ID3\3\0\0\0\0\1\0" + bytes(128)
W64_SUFFIX = bytes.fromhex("f3acd3118cd100c04f8edb8a")
CONTAINERS = [
    *("WAV", "WAVEX", "RF64", "W64", "AIFF", "AU", "CAF", "SVX", "NIST", "AVR", "MPC2K", "MAT4", "MAT5", "VOC"),
    *("WVE", "SDS", "OGG", "MP3", "WAV IMA_ADPCM", "WAV PCM_24 BIG", "AU FLOAT LITTLE", "OGG OPUS"),
]


def encoded(kind, samples=SAMPLES):
    container, subtype, endian = [*kind.split(), None, None][:3]
    file = io.BytesIO()
    soundfile.write(file, samples, 48000 if subtype == "OPUS" else RATE, subtype, endian, container)
    return file.getvalue()


def decoded(data):
    return soundfile.read(io.BytesIO(data))[0]


def with_size(data, name, size, layout="<I", skip=0):
    start = data.index(name) + len(name) + skip
    return data[:start] + struct.pack(layout, size) + data[start + struct.calcsize(layout) :]


@pytest.fixture
def fusefft(build, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("one.npy", np.ones(1))
    return lambda *words, **options: run(build / "bin/fusefft", *words, "--device", "cpu", **options)


@pytest.fixture
def assert_reads(fusefft):
    def assert_reads(data, expected):
        Path("audio").write_bytes(data)
        assert fusefft("convolve", "audio", "one.npy", "-o", "out.npy").stderr == ""
        # Decoders of lossy formats differ in their last digits.
        np.testing.assert_allclose(np.load("out.npy"), expected, rtol=0, atol=1e-6)

    return assert_reads


@pytest.fixture
def assert_refuses(fusefft):
    def assert_refuses(data, cause, words=("convolve", "audio", "one.npy", "-o", "out.npy"), size=None):
        Path("audio").write_bytes(data)
        os.truncate("audio", size or len(data))
        done = fusefft(*words, check=False)
        assert (done.returncode, Path(words[-1]).exists()) == (1, False)
        assert cause in done.stderr

    return assert_refuses


@pytest.mark.parametrize("kind", CONTAINERS)
def test_a_file_is_read_whole_and_refused_when_cut(assert_reads, assert_refuses, kind):
    data = encoded(kind)
    assert_refuses(data[: len(data) * 2 // 3], "it is truncated")
    assert_reads(data, decoded(data))


@pytest.mark.parametrize("words", ["convolve one.npy audio -o out.wav", "spectrogram audio -o out.png"])
def test_so_is_a_filter_and_the_audio_of_a_spectrogram(assert_refuses, words):
    assert_refuses(encoded("WAV")[:-2], "it is truncated", words.split())


@pytest.mark.parametrize(("kind", "mark"), [("OGG", b"OggS"), ("FLAC", b"\xff\xf8\x79")])
def test_a_cut_between_two_blocks_is_refused(assert_refuses, kind, mark):
    data = encoded(kind)
    assert_refuses(data[: data.rindex(mark)], "it is truncated")


def test_a_cut_in_the_last_sample_is_refused(assert_refuses):
    assert_refuses(encoded("CAF")[:-1], "it is truncated")


def test_a_cut_is_found_behind_many_tags(assert_refuses):
    tags = b"".join(b"note" + struct.pack("<I", 3) + b"abc\0" for _ in range(200))
    assert_refuses(encoded("WAV").replace(b"data", tags + b"data", 1)[:-100], "it is truncated")


@pytest.mark.parametrize("kind", ["WAV", "AIFF", "OGG", "MP3"])
def test_joined_recordings_are_refused(assert_refuses, kind):
    assert_refuses(encoded(kind) * 2, "several recordings")


@pytest.mark.parametrize("kind", ["WAV", "AIFF", "AU"])
def test_a_length_that_wrapped_is_refused(assert_refuses, kind):
    data = encoded(kind)
    assert_refuses(data, "4 GiB", size=len(data) + 2**32)


def test_a_voc_of_several_blocks_is_refused(assert_refuses):
    assert_refuses(encoded("VOC")[:-1] + b"\2\4\0\0abcd\0", "several VOC blocks")


def test_samples_past_the_stated_length_are_refused(assert_refuses):
    assert_refuses(with_size(encoded("WAV"), b"data", 1000), "unfinished recording")


@pytest.mark.parametrize("tag", [b"", ID3V2], ids=["bare", "tagged"])
@pytest.mark.parametrize("loud_first", [True, False])
def test_a_variable_rate_mp3_needs_no_xing_frame(fusefft, tag, loud_first):
    parts = [SAMPLES[:5000], np.zeros(100_000)]
    data = encoded("MP3", np.concatenate(parts if loud_first else parts[::-1]))
    (frames,) = struct.unpack_from(">I", data, data.index(b"Xing") + 8)
    Path("in.mp3").write_bytes(tag + data[data.index(data[:2], 2) :] + ID3V1)
    fusefft("convolve", "in.mp3", "one.npy", "-o", "out.npy")
    actual, expected = np.load("out.npy"), decoded(data)
    delay = 1105  # of the encoder and the decoder, which only the Xing frame tells
    assert len(actual) == 1152 * frames
    np.testing.assert_allclose(actual[delay : delay + len(expected)], expected, rtol=0, atol=1e-6)


@pytest.mark.parametrize(
    ("kind", "field"),
    [
        *(("WAV", (b"data", size)) for size in (0, 0x7FFF0000, 0x7FFFEFFC, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF)),
        ("WAV PCM_24 BIG", (b"data", 0xFFFFFFFF)),
        ("AIFF", (b"SSND", 0x7F000008, ">I")),
        ("AU", (b".snd", 0xFFFFFFFF, ">I", 4)),
        ("RF64", (b"ds64", 0, "<Q", 12)),
        ("W64", (b"data" + W64_SUFFIX, 2**63 - 1, "<Q")),
    ],
)
def test_a_streamed_file_is_read_to_its_end(assert_reads, kind, field):
    data = encoded(kind)
    assert_reads(with_size(data, *field), decoded(data))


@pytest.mark.parametrize(
    ("kind", "trailer"),
    [
        ("WAV", b"LIST\4\0\0\0INFO"),
        ("WAV", ID3V1),
        ("WAV", bytes(500)),
        ("WAV PCM_U8", b"id3 \x8a\0\0\0" + ID3V2),
        ("AIFF", b"ANNO\0\0\0\4note"),
        ("W64", b"junk" + W64_SUFFIX + struct.pack("<Q", 32) + b"anything"),
        ("FLAC", ID3V1),
        ("OGG", ID3V1),
        ("MP3", ID3V1),
    ],
    ids=lambda value: value if isinstance(value, str) else value[:4].hex(),
)
def test_what_follows_the_samples_is_skipped(assert_reads, kind, trailer):
    data = encoded(kind, SAMPLES[:-1])
    assert_reads(data + trailer, decoded(data))


@pytest.mark.parametrize("ending", [b"", b"\0", b"LIST\4\0\0\0INFO", b"\0cue \4\0\0\0\0\0\0\0"])
def test_an_odd_length_may_be_padded_or_not(assert_reads, ending):
    data = with_size(encoded("WAV PCM_U8"), b"data", len(SAMPLES))
    assert_reads(data[:-1] + ending, decoded(data))
