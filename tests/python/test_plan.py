import numpy as np
import pytest
import scipy.fft
from checks import assert_close, signal

import fusefft
from fusefft import Load, Plan, Store

WINDOW = np.hanning(400)


@pytest.fixture
def on_gpu(library):
    if not library.on_gpu:
        pytest.skip("code runs only on the GPU")
    return library


@pytest.mark.parametrize("dtype", ["float32", "float16", "int16", "int8"])
def test_window_padding_and_power(library, dtype):
    host = signal((7, 400), dtype)
    plan = Plan("rfft", 512, load=Load(factors=library.upload(WINDOW)), store=Store(form="power"), norm="ortho")
    expected = abs(np.fft.rfft(host * WINDOW, 512, norm="ortho")) ** 2
    assert "512" in plan.explain(library.upload(host))
    assert_close(library.download(plan(library.upload(host))), expected, "float32")
    assert_close(library.download(plan(library.upload(host[:2]))), expected[:2], "float32")


def test_factors_on_both_sides_of_two_axes(library):
    host, before, after = signal((3, 6, 10), complex), signal((3, 1, 1), seed=1), signal((6, 10), complex, 2)
    plan = Plan("ifft", (6, 10), load=Load(before), store=Store(after))
    assert_close(library.download(plan(library.upload(host))), np.fft.ifft2(host * before) * after, complex)


def test_a_cosine_transform_rounded_to_16_bits(library):
    host = signal((5, 64), "float32")
    plan = Plan("dct", 64, type=4, store=Store(dtype=np.float16))
    assert_close(library.download(plan(library.upload(host))), scipy.fft.dct(host, 4), "float16", 1)


def test_code_with_arguments(on_gpu):
    host, table = signal((9, 256), "uint8"), signal((256,), "float32")
    load = """float2 load(const unsigned char* input, Element at, int bias, const float* table, float2 turn) {
        const float value = (input[at.offset] - bias) * table[at.index[1]];
        return {value * turn.x, value * turn.y};
    }"""
    store = "void store(double* output, Element at, float2 value, float gain) { output[at.offset] = gain * value.y; }"
    plan = Plan("fft", 256, load=Load(code=load), store=Store(code=store, dtype="float64"))
    for gain in (2.0, -0.5):
        result = plan(
            on_gpu.upload(host), load_arguments=(np.int32(50), on_gpu.upload(table), 1 + 2j), store_arguments=(gain,)
        )
        expected = gain * np.fft.fft((host - 50.0) * table * (1 + 2j)).imag
        assert_close(on_gpu.download(result).astype("float32"), expected, "float32")


def reading(pointee, value="x[at.offset]"):
    return Load(code=f"double load(const {pointee}* x, Element at) {{ return {value}; }}")


@pytest.mark.parametrize(
    ("pointee", "dtype"),
    [("float", "float64"), ("float", "float16"), ("short", "float16"), ("int", "int64"), ("unsigned char", "int8")],
)
def test_a_pointer_must_agree_with_the_input(on_gpu, pointee, dtype):
    with pytest.raises(TypeError, match=f"`load` is given {dtype} as"):
        Plan("rfft", 8, load=reading(pointee))(on_gpu.upload(signal((8,), dtype)))


def test_a_pointer_must_agree_with_an_argument_and_the_output(on_gpu):
    x = on_gpu.upload(signal((8,), "float32"))
    code = "void store(float* y, Element at, float value, const float* table) { y[at.offset] = value * *table; }"
    plan = Plan("dct", 8, store=Store(code=code))
    expected = scipy.fft.dct(on_gpu.download(x)) * on_gpu.download(x)[0]
    assert_close(on_gpu.download(plan(x, store_arguments=[x])), expected, "float32")
    with pytest.raises(TypeError, match="then float64 as `double"):
        plan(x, store_arguments=[on_gpu.upload(np.ones(1))])
    with pytest.raises(TypeError, match="`store` is given float16 as"):
        Plan("dct", 8, store=Store(code=code, dtype="half"))(x, store_arguments=[x])


def test_bfloat16_is_read_by_its_bits(on_gpu):
    if not hasattr(on_gpu, "torch"):
        pytest.skip("it is for PyTorch")
    x = on_gpu.upload(signal((3, 8))).bfloat16()
    with pytest.raises(TypeError, match="bfloat16 as `unsigned short"):
        Plan("rfft", 8, load=reading("float"))(x)
    result = Plan("rfft", 8, load=reading("unsigned short", "__uint_as_float(unsigned{x[at.offset]} << 16)"))(x)
    assert_close(on_gpu.download(result), np.fft.rfft(on_gpu.download(x.double())), "complex64")


@pytest.mark.parametrize(
    ("dtype", "load"),
    [
        ("int16", reading("short")),
        ("bool", reading("bool")),
        ("complex64", reading("float", "x[2 * at.offset]")),
        ("float32", reading("void", "static_cast<const float*>(x)[at.offset]")),
    ],
)
def test_pointers_that_agree(on_gpu, dtype, load):
    host = signal((3, 8), dtype)
    result = Plan("rfft", 8, load=load)(on_gpu.upload(host))
    assert_close(on_gpu.download(result), np.fft.rfft(host.real.astype(float)), "complex64")


def test_a_compile_error_names_the_line(on_gpu):
    plan = Plan("fft", 8, load=Load(code="\nnonsense"))
    with pytest.raises(RuntimeError, match=r"load code\(2\)"):
        plan(on_gpu.upload(np.ones(8, "complex64")))


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: Plan("fht", 8), ValueError, "Choose one of fft"),
        (lambda: Plan("fft", 8, store=Store(form="phase")), ValueError, "form"),
        (lambda: Plan("fft", 8, load=Load(code="...")), ValueError, "only on the GPU"),
        (lambda: Plan("fft", 8, load=Load(np.ones(3))), ValueError, "broadcast"),
        (lambda: Plan("fft", 8, load=Load(np.ones(16)[::2])), ValueError, "contiguous"),
        (lambda: Plan("fft", 8, store=Store(dtype="float16")), TypeError, "cannot be stored"),
    ],
)
def test_bad_plans_are_refused(make, error, message):
    with pytest.raises(error, match=message):
        make()(np.ones(8))


def test_a_plan_keeps_its_own():
    fusefft.plan_cache.clear()
    Plan("fft", 8)(np.ones(8))
    assert fusefft.plan_cache.info().plans == 0


@pytest.mark.parametrize("function", ["fft", "dct"])
@pytest.mark.parametrize("length", [4, 16])
def test_factors_are_cropped_or_padded_with_the_input(library, function, length):
    host, factors = signal((3, 8)), signal((3, 8), seed=1)
    result = Plan(function, length, load=Load(factors=library.upload(factors)))(library.upload(host))
    expected = getattr(scipy.fft, function)(host * factors, n=length)
    assert_close(library.download(result), expected, expected.dtype)
