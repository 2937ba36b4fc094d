#include "bench/contestant.hpp"

#include <map>
#include <stdexcept>
#include <vector>

namespace fusefft::bench {

Contestant open_nvidia() {
  Contestant nvidia{Library({"libcufft.so.12", TOOLKIT_LIBRARY_DIR "/libcufft.so.12"}, ErrorCode::missing_dependency,
                            "Put NVIDIA's cuFFT on the library path.")};
  if (nvidia.library.has("fusefft_last_error")) {
    throw std::runtime_error("libcufft.so.12 is FuseFFT here, so there is nothing to compare with. Unset LD_PRELOAD.");
  }
  return nvidia;
}

Contestant open_fusefft() {
  return {Library({"$ORIGIN/../lib/fusefft/libcufft.so.12"}, ErrorCode::missing_dependency, "Build the drop-in.")};
}

ContestantPlan::ContestantPlan(const Contestant& contestant, const cli::ShapeRow& shape,
                               const std::vector<Callback>& callbacks)
    : contestant_(contestant), direction_(shape.kind == Kind::complex_to_real ? CUFFT_INVERSE : CUFFT_FORWARD) {
  static const std::map<int, std::pair<cudaDataType, cudaDataType>> types{
      {2, {CUDA_R_16F, CUDA_C_16F}}, {4, {CUDA_R_32F, CUDA_C_32F}}, {8, {CUDA_R_64F, CUDA_C_64F}}};
  const auto [real, complex] = types.at(shape.real_bytes());
  std::vector<long long> lengths(shape.lengths.begin(), shape.lengths.end());
  std::vector<long long> halved = lengths;
  halved.back() = halved.back() / 2 + 1;
  const auto embed = [&](Kind halving) {
    return shape.in_columns() ? (shape.kind == halving ? halved : lengths).data() : nullptr;
  };
  check(contestant.cufftCreate(&handle_));
  for (const auto& [type, name, code] : callbacks) {
    check(contestant.cufftXtSetJITCallback(handle_, name, code.data(), code.size(), type, nullptr));
  }
  check(contestant.cufftXtMakePlanMany(
      handle_, static_cast<int>(lengths.size()), lengths.data(), embed(Kind::complex_to_real), shape.batch, 1,
      shape.kind == Kind::real_to_complex ? real : complex, embed(Kind::real_to_complex), shape.batch, 1,
      shape.kind == Kind::complex_to_real ? real : complex, shape.batch, &work_bytes_, complex));
}

void ContestantPlan::run(void* input, void* output, int direction) const {
  check(contestant_.cufftXtExec(handle_, input, output, direction));
}

void ContestantPlan::check(cufftResult status) const {
  if (status == CUFFT_SUCCESS) return;
  throw std::runtime_error(formatted("{} returned status {}", contestant_.library.path(), static_cast<int>(status)));
}

}  // namespace fusefft::bench
