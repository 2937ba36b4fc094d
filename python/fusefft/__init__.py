"""Fast Fourier transforms of NumPy, PyTorch, CuPy and JAX arrays, on the GPU and on the CPU.

The transforms take the arguments of `scipy.fft`, and `out`. `fusefft.numpy_fft` has them with those of `numpy.fft`,
and `fusefft.scipy_backend` serves `scipy.fft` itself.
"""

from . import _native, _transforms
from ._cache import CacheInfo, plan_cache
from ._convolve import convolve, correlate
from ._plan import Load, Plan, Store
from ._stft import istft, stft
from ._transforms import next_fast_len

__version__ = _native.version()
__all__ = [
    "CacheInfo",
    "Load",
    "Plan",
    "Store",
    "convolve",
    "correlate",
    "dct",
    "dctn",
    "dst",
    "dstn",
    "fft",
    "fft2",
    "fftn",
    "hfft",
    "hfft2",
    "hfftn",
    "idct",
    "idctn",
    "idst",
    "idstn",
    "ifft",
    "ifft2",
    "ifftn",
    "ihfft",
    "ihfft2",
    "ihfftn",
    "irfft",
    "irfft2",
    "irfftn",
    "istft",
    "next_fast_len",
    "plan_cache",
    "rfft",
    "rfft2",
    "rfftn",
    "stft",
]

fft = _transforms.fourier_along_one("fft")
ifft = _transforms.fourier_along_one("ifft")
rfft = _transforms.fourier_along_one("rfft")
irfft = _transforms.fourier_along_one("irfft")
hfft = _transforms.fourier_along_one("hfft")
ihfft = _transforms.fourier_along_one("ihfft")
fft2 = _transforms.fourier_along_many("fft2")
ifft2 = _transforms.fourier_along_many("ifft2")
rfft2 = _transforms.fourier_along_many("rfft2")
irfft2 = _transforms.fourier_along_many("irfft2")
hfft2 = _transforms.fourier_along_many("hfft2")
ihfft2 = _transforms.fourier_along_many("ihfft2")
fftn = _transforms.fourier_along_many("fftn")
ifftn = _transforms.fourier_along_many("ifftn")
rfftn = _transforms.fourier_along_many("rfftn")
irfftn = _transforms.fourier_along_many("irfftn")
hfftn = _transforms.fourier_along_many("hfftn")
ihfftn = _transforms.fourier_along_many("ihfftn")

dct = _transforms.cosine_along_one("dct")
idct = _transforms.cosine_along_one("idct")
dst = _transforms.cosine_along_one("dst")
idst = _transforms.cosine_along_one("idst")
dctn = _transforms.cosine_along_many("dctn")
idctn = _transforms.cosine_along_many("idctn")
dstn = _transforms.cosine_along_many("dstn")
idstn = _transforms.cosine_along_many("idstn")

# A pickle names an object by its module, and the private ones may change.
for _name in __all__:
    globals()[_name].__module__ = __name__
