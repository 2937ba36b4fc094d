# What the scripts in this folder share. They run from the top of the checkout and build in build/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# What the system lacks or has too old, from PyPI.
tools=$PWD/build/tools
PATH=$tools/cmake:$PATH

# Installs those of the named Debian packages that are missing.
need() {
  local missing=() as_root=()
  for package; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

need_wheels() {
  need python3-venv
  [[ -x $tools/bin/pip ]] || python3 -m venv "$tools"
  "$tools/bin/pip" install --quiet --disable-pip-version-check "$@"
}

need_cmake() {
  local version
  version=$(cmake --version 2>/dev/null | sed -n 's/^cmake version //p') || true
  dpkg --compare-versions "${version:-0}" lt 4.4 || return 0
  need_wheels 'cmake>=4.4'
  ln -sfn "$tools"/lib/python*/site-packages/cmake/data/bin "$tools/cmake"
  hash -r
}

# Lays out NVIDIA's wheels as a toolkit. It is 13.0, since every driver for CUDA 13 runs what that compiles.
need_cuda_wheels() {
  need_wheels "cuda-toolkit[cccl,crt,cudart,nvcc,nvjitlink,nvrtc,nvvm$1]==13.0.*"
  ln -sfn "$tools"/lib/python*/site-packages/nvidia/cu13 "$tools/cuda"
  ln -sfn lib "$tools/cuda/lib64"
  for library in "$tools"/cuda/lib/*.so.1[23]; do ln -sf "${library##*/}" "${library%.*}"; done
}

# configure PRESET [ARGUMENTS...]. The arguments go to CMake.
configure() {
  need g++ ccache ninja-build libcli11-dev libsndfile1-dev libcairo2-dev fonts-dejavu-core
  need_cmake
  # The tests compare with NVIDIA's cuFFT.
  local extras
  extras=$([[ $1 == product ]] || echo ,cufft)
  [[ ! -e $tools/cuda ]] || need_cuda_wheels "$extras"
  cmake --preset "$@"
  if grep -q '^FUSEFFT_LACKS_TOOLKIT:INTERNAL=ON' build/CMakeCache.txt && nvidia-smi --list-gpus &>/dev/null; then
    echo "There is a GPU but no CUDA 13 toolkit, so its headers and NVRTC come from NVIDIA's wheels."
    need_cuda_wheels "$extras"
    cmake --preset "$@" -U 'CUDA*' -DCUDAToolkit_ROOT="$tools/cuda"
  fi
}

# The system's packages stay visible, so that the tests find PyTorch, CuPy and JAX where those are installed.
need_python_tools() {
  need python3-venv python3-dev
  [[ -x build/venv/bin/pip ]] || python3 -m venv --system-site-packages build/venv
  build/venv/bin/pip install --quiet --disable-pip-version-check -r scripts/requirements.txt
}

configure_with_tests() {
  need make pkgconf libgtest-dev libgmock-dev libfftw3-dev libboost-context-dev
  need_python_tools
  configure tests "$@"
}
