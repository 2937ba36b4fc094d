"""fusefft convolve keeps each channel on its speaker."""

import re
import struct
from pathlib import Path

import numpy as np
import pytest
import soundfile

MASK_IN_FORMAT = 28
AMBISONIC = bytes.fromhex("00002107d3118644c8c1ca000000")


@pytest.fixture
def convolve(build, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("one.npy", np.ones(1))
    return lambda signal, output, taps="one.npy", **options: run(
        build / "bin/fusefft", "convolve", signal, taps, "-o", output, "--device", "cpu", **options
    )


def noise(channels):
    return np.random.default_rng(1).uniform(-0.5, 0.5, (500, channels))


def write_wav(name, channels, mask, subformat=b""):
    soundfile.write(name, noise(channels), 48000, format="WAVEX")
    data = bytearray(Path(name).read_bytes())
    start = data.index(b"fmt ") + MASK_IN_FORMAT
    struct.pack_into("<I", data, start, mask)
    data[start + 6 : start + 6 + len(subformat)] = subformat
    Path(name).write_bytes(data)


def mask_of(name):
    data = Path(name).read_bytes()
    if name.endswith(".flac"):
        (digits,) = re.findall(rb"\x28\0\0\0WAVEFORMATEXTENSIBLE_CHANNEL_MASK=0x(.{4})", data)
        return int(digits, 16)
    return struct.unpack_from("<I", data, data.index(b"fmt ") + MASK_IN_FORMAT)[0]


def caf_layout(name):
    """The number of a standard layout, the mask, and the labels that are listed."""
    data = Path(name).read_bytes()
    start = data.index(b"chan") + 12
    tag, mask, count = struct.unpack_from(">III", data, start)
    return tag >> 16, mask, [struct.unpack_from(">I", data, start + 12 + 20 * entry)[0] for entry in range(count)]


@pytest.mark.parametrize(("channels", "mask"), [(6, 0x60F), (8, 0x63F), (4, 0x107), (4, 0), (4, 0x3), (1, 0x8)])
def test_a_mask_survives_every_container(convolve, channels, mask):
    write_wav("in.wav", channels, mask)
    for signal, output in [("in.wav", "a.wav"), ("a.wav", "b.flac"), ("b.flac", "c.caf"), ("c.caf", "d.wav")]:
        convolve(signal, output)
    assert [mask_of(name) for name in ("a.wav", "b.flac", "d.wav")] == [mask] * 3
    np.testing.assert_allclose(soundfile.read("d.wav")[0], soundfile.read("in.wav")[0], rtol=0, atol=1e-6)


@pytest.mark.parametrize(("mask", "layout"), [(0x3F, (121, 0, [])), (0x60F, (1, 0x60F, []))])
def test_caf_has_a_standard_layout_or_a_mask(convolve, mask, layout):
    write_wav("in.wav", 6, mask)
    convolve("in.wav", "out.caf")
    assert caf_layout("out.caf") == layout


@pytest.mark.parametrize(
    ("layout", "labels"),
    [
        (struct.pack(">III", 127 << 16 | 8, 0, 0), [3, 7, 8, 1, 2, 5, 6, 4]),
        (struct.pack(">III" + "I16x" * 8, 0, 0, 8, 1, 2, 3, 4, 5, 6, 33, 34), [1, 2, 3, 4, 10, 11, 5, 6]),
    ],
    ids=["standard", "list"],
)
def test_caf_keeps_the_order_of_an_aiff(convolve, layout, labels):
    soundfile.write("in.aiff", noise(8), 48000)
    chunk = b"CHAN" + struct.pack(">I", len(layout)) + layout
    Path("in.aiff").write_bytes(Path("in.aiff").read_bytes().replace(b"COMM", chunk + b"COMM", 1))
    convolve("in.aiff", "out.caf")
    assert caf_layout("out.caf") == (0, 0, labels)
    np.testing.assert_allclose(soundfile.read("out.caf")[0], soundfile.read("in.aiff")[0], rtol=0, atol=1e-6)


def test_a_mono_signal_takes_the_layout_of_the_filter(convolve):
    write_wav("voice.wav", 1, 0x4)
    write_wav("room.wav", 6, 0x60F)
    convolve("voice.wav", "out.wav", "room.wav")
    assert mask_of("out.wav") == 0x60F


def test_flac_implies_a_layout(convolve):
    soundfile.write("in.flac", noise(8), 48000)
    convolve("in.flac", "out.wav")
    assert mask_of("out.wav") == 0x63F


@pytest.mark.parametrize("subtype", ["VORBIS", "OPUS"])
def test_channels_move_to_where_the_container_has_their_speakers(convolve, subtype):
    soundfile.write("in.ogg", noise(6), 48000, subtype)
    convolve("in.ogg", "out.wav")
    assert mask_of("out.wav") == 0x3F
    expected = soundfile.read("in.ogg")[0][:, [0, 2, 1, 5, 3, 4]]
    np.testing.assert_allclose(soundfile.read("out.wav")[0], expected, rtol=0, atol=1e-6)


def test_speakers_in_different_orders_are_not_paired(convolve):
    soundfile.write("in.ogg", noise(6), 48000)
    write_wav("room.wav", 6, 0x3F)
    done = convolve("in.ogg", "out.wav", "room.wav", check=False)
    assert done.returncode == 1
    assert "speakers in different orders" in done.stderr


def test_ambisonics_stay_ambisonics(convolve):
    write_wav("in.wav", 4, 0, AMBISONIC)
    convolve("in.wav", "a.caf")
    convolve("a.caf", "b.wav")
    assert caf_layout("a.caf") == (107, 0, [])
    assert (mask_of("b.wav"), AMBISONIC in Path("b.wav").read_bytes()) == (0, True)
