"""Pickles and copies of what a model may hold."""

import copy
import io
import pickle
import pickletools

import numpy as np
import pytest
import scipy.fft
from checks import assert_close, signal

import fusefft
from fusefft import Load, Plan, Store, numpy_fft

CLONES = {
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "pickle": lambda x: pickle.loads(pickle.dumps(x)),
    "oldest_pickle": lambda x: pickle.loads(pickle.dumps(x, 0)),
}


@pytest.fixture(params=CLONES)
def clone(request):
    return CLONES[request.param]


class Named(Plan):
    def __init__(self, name):
        super().__init__("fft", 8)
        self.name = name


@pytest.mark.parametrize("is_used", [False, True])
def test_a_clone_of_a_plan_gives_the_same(library, clone, is_used):
    host, window = signal((3, 12)), np.hanning(12)
    stages = {"load": Load(library.upload(window)), "store": Store(form="power")}
    plan = Plan("dst", 16, **stages, norm="forward", type=3, workers=-1)
    if is_used:
        library.download(plan(library.upload(host)))
    expected = scipy.fft.dst(host * window, 3, 16, norm="forward") ** 2
    assert_close(library.download(clone(plan)(library.upload(host))), expected, float)


def test_a_subclass_keeps_its_attributes(clone):
    plan = clone(Named("first"))
    assert (type(plan), plan.name, plan(np.ones(8))[0]) == (Named, "first", 8)


def test_stages_keep_every_member(clone):
    for stages in (Load([1, 2], "load"), Store([3], "power", np.float16, "store")):
        assert (type(clone(stages)), vars(clone(stages))) == (type(stages), vars(stages))


def test_functions_and_the_cache_are_named_and_not_copied(clone):
    for module in (fusefft, numpy_fft):
        for name in module.__all__:
            assert clone(getattr(module, name)) is getattr(module, name)
    assert clone(fusefft.plan_cache.info()) == fusefft.plan_cache.info()


def test_a_pickle_has_nothing_private():
    plan = Plan("fft", 8, load=Load([2.0]), store=Store(form="power"))
    unused = pickle.dumps(plan)
    plan(np.ones(8))
    assert pickle.dumps(plan) == unused
    everything = [plan, fusefft.plan_cache.info(), *(getattr(fusefft, name) for name in fusefft.__all__)]
    words = [word for _, word, _ in pickletools.genops(pickle.dumps(everything)) if isinstance(word, str)]
    assert [word for word in words if word.startswith("_") or "._" in word] == []


def test_a_stored_pickle_opens():
    """Users have such bytes on disk, so these must never be made afresh."""
    stored = (
        b"\x80\x02cfusefft\nPlan\n)\x81}(X\x08\x00\x00\x00functionX\x04\x00\x00\x00rfftX\x07\x00\x00\x00l"
        b"engthsK\x08\x85X\x04\x00\x00\x00loadcfusefft\nLoad\n]G@\x00\x00\x00\x00\x00\x00\x00aX\x00\x00\x00\x00"
        b"q\x00\x86RX\x05\x00\x00\x00storecfusefft\nStore\n(NX\x05\x00\x00\x00powerNh\x00tRX\x04"
        b"\x00\x00\x00normX\x05\x00\x00\x00orthoX\x04\x00\x00\x00typeK\x02X\x07\x00\x00\x00workersNu}\x86b."
    )
    host = signal((3, 8))
    assert_close(pickle.loads(stored)(host), abs(np.fft.rfft(2 * host, norm="ortho")) ** 2, float)


def test_a_model_is_copied_and_saved_with_its_plan():
    torch = pytest.importorskip("torch")
    model, x = torch.nn.Module(), torch.tensor(signal((8,)))
    model.register_buffer("gain", torch.ones(8, dtype=x.dtype))
    model.plan = Plan("fft", 8, load=Load(model.gain), store=Store(dtype=torch.complex128))
    model.plan(x)
    file = io.BytesIO()
    torch.save(model, file)
    file.seek(0)
    for other in (copy.deepcopy(model), torch.load(file, weights_only=False)):
        other.gain *= 3
        torch.testing.assert_close(other.plan(x), 3 * torch.fft.fft(x))
    torch.testing.assert_close(model.plan(x), torch.fft.fft(x))
