#!/usr/bin/env bash
# build.sh nvcc|clang-new|clang-old FOLDER: builds cuFFT programs in every way that one compiler has.
# Any warning is an error, those of the device link too. CMakeLists.txt sets the variables in capitals.
set -euo pipefail
compiler=$1
here=$(dirname "$(realpath "$0")")
filter=$here/../../examples/filter
toolkit=$(dirname "$(realpath "$NVCC")")/..
headers=(-I"$here/../../include/fusefft/cufft" -I"$filter")
mkdir -p "$2"
cd "$2"

runtime=(-L"$CUDA_LIBRARIES" -lcudart_static -ldl -lrt -lpthread)
# shellcheck disable=SC2016
shared=(-L"$DROP_IN" -lcufft -Xlinker -rpath -Xlinker '$ORIGIN/../../lib/fusefft:$ORIGIN')
static=(-L"$DROP_IN" -lcufft_static)
clang=("$CLANG" --no-default-config --target=x86_64-linux-gnu --sysroot=/ --cuda-path="$toolkit" -Wno-unknown-cuda-version
  --gcc-install-dir="$(dirname "$("$CXX" -print-libgcc-file-name)")" -Wno-unused-command-line-argument -Werror)

# compile SOURCE OBJECT whole|rdc [ARCHITECTURE]: the object has code for that architecture, and PTX for later ones.
compile() {
  local flags=("${headers[@]}" -c "$1" -o "$2.o") architecture=${4:-90}
  if [[ $compiler == nvcc ]]; then
    "$NVCC" -Werror all-warnings -Xcompiler -fPIC,-Wall,-Wextra -arch="sm_$architecture" -rdc="$([[ $3 == rdc ]] && echo true || echo false)" "${flags[@]}"
  else
    [[ $3 == rdc ]] && flags+=(-fgpu-rdc)
    [[ $compiler == clang-new ]] && flags+=(--offload-new-driver) || flags+=(--no-offload-new-driver)
    "${clang[@]}" -O2 -Wall -Wextra -fPIC --cuda-gpu-arch="sm_$architecture" --cuda-include-ptx=all "${flags[@]}"
  fi
}

# link PROGRAM whole|rdc ARGUMENTS...: only relocatable code gets a device link.
link() {
  local program=$1 mode=$2 argument objects=()
  shift 2
  if [[ $mode == whole ]]; then
    "$CXX" -s -o "$program" "$@" "${runtime[@]}"
  elif [[ $compiler == clang-new ]]; then
    "${clang[@]}" -s --offload-link -o "$program" "$@" "${runtime[@]}"
  else
    for argument; do [[ $argument == *.o ]] && objects+=("$argument"); done
    "$NVCC" -Xnvlink -Werror -Xcompiler -fPIC -arch=sm_90 -dlink "${objects[@]}" -o "$program.link.o"
    "$CXX" -s -o "$program" "$program.link.o" "$@" "${runtime[@]}"
  fi
}

"$CXX" -std=c++11 -Wall -Wextra -Werror "${headers[@]}" -isystem "$toolkit/include" -fPIC -c "$filter/with_callback.cpp" -o caller.o
for mode in whole rdc; do
  compile "$here/one_file.cu" "one_file-$mode" $mode
  compile "$here/cuda_caller.cu" "cuda_caller-$mode" $mode
  compile "$filter/multiply.cu" "multiply-$mode" $mode
  link "one_file-$mode-shared" $mode "one_file-$mode.o" "${shared[@]}"
  link "one_file-$mode-static" $mode "one_file-$mode.o" "${static[@]}"
  link "plain_caller-$mode" $mode caller.o "multiply-$mode.o" "${shared[@]}"
  link "two_files-$mode" $mode "cuda_caller-$mode.o" "multiply-$mode.o" "${shared[@]}"
  link "libmultiply-$mode.so" $mode -shared "multiply-$mode.o" "${shared[@]}"
  link "libcaller-$mode.so" $mode -shared "cuda_caller-$mode.o" -L. "-lmultiply-$mode" "${shared[@]}"
  link "libearly-$mode.so" $mode -shared "multiply-$mode.o" -Xlinker "-soname=libmultiply-$mode.so"
  link "two_libraries-$mode" whole -L. "-lcaller-$mode" "${shared[@]}" -Wl,-rpath-link,.
  link "one_library-$mode" whole caller.o -L. "-lmultiply-$mode" "${shared[@]}"
done
link mixed_files rdc cuda_caller-whole.o multiply-rdc.o "${shared[@]}"

compile "$here/stranger.cu" stranger whole
link stranger whole cuda_caller-whole.o stranger.o "${shared[@]}"
compile "$here/stranger.cu" stranger-rdc rdc
link stranger-rdc rdc cuda_caller-rdc.o stranger-rdc.o "${shared[@]}"
"$CXX" "$here/load_in_turn.cpp" -o load_in_turn

compile "$filter/with_kernel.cu" with_kernel whole
link no_callback whole with_kernel.o "${shared[@]}"
compile "$here/multiply_by_texture.cu" texture whole
link texture whole caller.o texture.o "${shared[@]}"
compile "$here/other_kernel.cu" other_kernel whole
for architecture in 75 80; do
  compile "$filter/multiply.cu" "multiply-$architecture" whole $architecture
  link "compute_$architecture" whole caller.o "multiply-$architecture.o" "${static[@]}"
done
link two_architectures whole caller.o multiply-75.o other_kernel.o -Wl,--wrap=_Z11multiply_byP6float2 "${shared[@]}"

if [[ $compiler == nvcc ]]; then
  "$NVCC" -G --use_fast_math --default-stream per-thread -arch=sm_90 "${headers[@]}" -c "$here/all_ones.cu" -o all_ones.o
  "$CXX" all_ones.o -o all_ones-shared "${shared[@]}" "${runtime[@]}"
  "$CXX" all_ones.o -o all_ones-static "${static[@]}" "${runtime[@]}"
  "$NVCC" -G --default-stream per-thread -arch=sm_90 "${headers[@]}" -c "$here/one_file.cu" -o debug.o
  link debug whole debug.o "${shared[@]}"
  "$NVCC" -Werror all-warnings -rdc=true -arch=compute_80 "${headers[@]}" "$here/one_file.cu" -o compute_80-rdc "${static[@]}"
fi
rm ./*.o
touch built
