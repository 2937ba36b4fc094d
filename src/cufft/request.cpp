#include "cufft/request.hpp"

#include <array>
#include <vector>

#include "cufft/status.hpp"

namespace fusefft::cufft {
namespace {

Problem packed_problem(Types types, const std::vector<std::int64_t>& lengths, std::int64_t batch) {
  if (batch < 1) refuse(CUFFT_INVALID_SIZE, "the batch is {}. Make it at least 1.", batch);
  Problem problem = Problem::packed(types.kind, types.precision, lengths, batch);
  problem.input.storage = problem.output.storage = types.storage;
  return problem;
}

/// Element (x, y, z) of batch entry b is at b * distance + ((x * embed[1] + y) * embed[2] + z) * stride.
/// An embed may be less than its length: PyTorch folds the pitch of an axis of length 1 into an earlier one.
template <class Integer>
void set_strides(Layout& layout, std::int64_t Axis::* side, const Embedding<Integer>& embedding) {
  const auto positive = [](const char* name, std::int64_t value) {
    if (value < 1) refuse(CUFFT_INVALID_VALUE, "{} is {}. Make it at least 1.", name, value);
    return value;
  };
  std::int64_t stride = positive("a stride", embedding.stride);
  for (std::size_t axis = layout.axes.size(); axis-- > 0;) {
    layout.axes[axis].*side = stride;
    if (axis > 0 && __builtin_mul_overflow(stride, positive("an embed", embedding.embed[axis]), &stride)) {
      refuse(CUFFT_INVALID_SIZE,
             "the product of a stride and its embeds is past 2^63. Check that they count elements.");
    }
  }
  for (Axis& axis : layout.batch) axis.*side = positive("a distance", embedding.distance);
}

}  // namespace

Types types_of(cufftType type) {
  switch (type) {
    case CUFFT_C2C: return {Kind::complex_to_complex, Precision::float32};
    case CUFFT_R2C: return {Kind::real_to_complex, Precision::float32};
    case CUFFT_C2R: return {Kind::complex_to_real, Precision::float32};
    case CUFFT_Z2Z: return {Kind::complex_to_complex, Precision::float64};
    case CUFFT_D2Z: return {Kind::real_to_complex, Precision::float64};
    case CUFFT_Z2D: return {Kind::complex_to_real, Precision::float64};
  }
  refuse(CUFFT_INVALID_TYPE, "{} is not a cufftType.", static_cast<int>(type));
}

Types types_of(cudaDataType input, cudaDataType output, cudaDataType execution) {
  struct Family {
    cudaDataType real;
    cudaDataType complex;
    Precision precision;
    Storage storage;
  };
  constexpr std::array<Family, 4> families{{{CUDA_R_16F, CUDA_C_16F, Precision::float32, Storage::float16},
                                            {CUDA_R_16BF, CUDA_C_16BF, Precision::float32, Storage::bfloat16},
                                            {CUDA_R_32F, CUDA_C_32F, Precision::float32, Storage::full},
                                            {CUDA_R_64F, CUDA_C_64F, Precision::float64, Storage::full}}};
  for (const auto& [real, complex, precision, storage] : families) {
    if (execution != complex && execution != real) continue;
    if (input == complex && output == complex) return {Kind::complex_to_complex, precision, storage};
    if (input == real && output == complex) return {Kind::real_to_complex, precision, storage};
    if (input == complex && output == real) return {Kind::complex_to_real, precision, storage};
  }
  refuse(CUFFT_INVALID_TYPE,
         "the data types {}, {} and {} make no transform. Give all one precision, and make at least one side complex.",
         static_cast<int>(input), static_cast<int>(output), static_cast<int>(execution));
}

void check_types(const Problem& problem, std::optional<Types> expected) {
  if (expected && *expected != Types{problem.kind, problem.precision, problem.input.storage}) {
    refuse(CUFFT_INVALID_VALUE,
           "the plan is of another cufftType. Call the function for its type, or the one for any.");
  }
}

Direction direction_of(Kind kind, int sign) {
  if (kind != Kind::complex_to_complex) return kind == Kind::real_to_complex ? Direction::forward : Direction::inverse;
  if (sign != CUFFT_FORWARD && sign != CUFFT_INVERSE) {
    refuse(CUFFT_INVALID_VALUE, "the direction is {}. Pass CUFFT_FORWARD or CUFFT_INVERSE.", sign);
  }
  return sign == CUFFT_FORWARD ? Direction::forward : Direction::inverse;
}

Problem basic_problem(cufftType type, std::initializer_list<std::int64_t> lengths, int batch) {
  return packed_problem(types_of(type), lengths, batch);
}

template <class Integer>
Problem advanced_problem(Types types, int rank, const Integer* lengths, Embedding<Integer> input,
                         Embedding<Integer> output, Integer batch) {
  if (rank < 1 || rank > 3) refuse(CUFFT_INVALID_VALUE, "the rank is {}. Make it 1, 2 or 3.", rank);
  required(lengths, "n");
  Problem problem = packed_problem(types, {lengths, lengths + rank}, batch);
  if (input.embed == nullptr && output.embed == nullptr) return problem;
  if (input.embed == nullptr || output.embed == nullptr) {
    refuse(CUFFT_INVALID_VALUE, "only one of inembed and onembed is null. Give both, or neither for the basic layout.");
  }
  Layout layout = problem.out_of_place.value_or(Layout{});
  set_strides(layout, &Axis::input_stride, input);
  set_strides(layout, &Axis::output_stride, output);
  problem.out_of_place = problem.in_place = layout;
  return problem;
}

template Problem advanced_problem(Types, int, const int*, Embedding<int>, Embedding<int>, int);
template Problem advanced_problem(Types, int, const long long*, Embedding<long long>, Embedding<long long>, long long);

}  // namespace fusefft::cufft
