"""What every command does with the name of its output, and with the draft that it writes first."""

import io
import os
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
import soundfile

AS_PROCESS_1 = ["unshare", "--map-root-user", "--pid", "--fork"]


@pytest.fixture
def fusefft(build, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("one.npy", np.ones(1))
    soundfile.write("in.wav", [0.5], 8000)
    return build / "bin/fusefft"


@pytest.fixture
def stalled(fusefft, run):
    """A convolution, as the first process of a container, that has its draft and waits for its last sample."""
    if run(*AS_PROCESS_1, "true", check=False).returncode != 0:
        pytest.skip("process namespaces are not allowed here")

    @contextmanager
    def stalled(samples, output):
        array = io.BytesIO()
        np.save(array, samples)
        os.mkfifo("pipe.npy")
        words = [fusefft, "convolve", "pipe.npy", "one.npy", "-o", output, "--device", "cpu"]
        with subprocess.Popen([*AS_PROCESS_1, *words]) as process, Path("pipe.npy").open("wb", 0) as pipe:
            pipe.write(array.getvalue()[:-8])  # more than a pipe holds, so it returns once samples are being read
            yield process
            if process.returncode is None:
                pipe.write(array.getvalue()[-8:])

    return stalled


def test_two_containers_write_to_one_folder(fusefft, run, stalled):
    samples = np.linspace(1, 2, 200_000)
    with stalled(samples, "first.npy") as first:
        run(*AS_PROCESS_1, fusefft, "convolve", "one.npy", "one.npy", "-o", "second.npy", "--device", "cpu")
    assert first.returncode == 0
    np.testing.assert_allclose(np.load("first.npy"), samples, rtol=1e-14)
    np.testing.assert_allclose(np.load("second.npy"), [1], rtol=1e-14)


def test_the_first_process_of_a_container_can_be_stopped(stalled, tmp_path):
    with stalled(np.ones(200_000), "out.npy") as parent:
        os.kill(int(Path(f"/proc/{parent.pid}/task/{parent.pid}/children").read_text()), signal.SIGTERM)
        assert parent.wait(5) == 128 + signal.SIGTERM
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.wav", "one.npy", "pipe.npy"]


@pytest.mark.parametrize(
    "words", ["fft one.npy -o out.npy", "convolve in.wav one.npy -o out.wav", "spectrogram in.wav -o out.png"]
)
def test_leaves_alone_the_draft_of_a_process_with_its_number(fusefft, run, tmp_path, words):
    run("sh", "-c", f'umask 027; printf theirs > .fusefft-$$.partial; exec "$0" {words}', fusefft)
    assert [path.read_text() for path in tmp_path.glob(".*")] == ["theirs"]
    assert Path(words.split()[-1]).stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("command", "name"), [("fft", "in.wav"), ("ifft", "a.NPZ"), ("rfft", "a.png"), ("irfft", "a.npy.gz")]
)
def test_an_array_is_not_written_under_the_name_of_another_format(fusefft, run, command, name):
    np.save("four.npy", np.ones(4))
    Path(name).write_text("precious")
    done = run(fusefft, command, "four.npy", "-o", name, check=False)
    assert (done.returncode, Path(name).read_bytes()) == (1, b"precious")
    assert "End its name in .npy" in done.stderr


@pytest.mark.parametrize(
    "words", ["fft one.npy -o link.npy", "convolve in.wav one.npy -o link.caf", "spectrogram in.wav -o link.png"]
)
def test_nor_is_anything_written_through_a_link_to_such_a_name(fusefft, run, words):
    before = Path("in.wav").read_bytes()
    Path(words.split()[-1]).symlink_to("in.wav")
    done = run(fusefft, *words.split(), check=False)
    assert (done.returncode, Path("in.wav").read_bytes()) == (1, before)
    assert "another format" in done.stderr


def test_an_array_may_go_to_a_name_without_an_extension(fusefft):
    done = subprocess.run([fusefft, "fft", "one.npy", "-o", "/dev/stdout"], capture_output=True, check=True)
    assert np.load(io.BytesIO(done.stdout)).tolist() == [1]
