#include "cli/transform_file.hpp"

#include <algorithm>
#include <numeric>

#include <fusefft/fusefft.hpp>

#include "cli/files.hpp"
#include "cli/npy.hpp"
#include "support/text.hpp"

namespace fusefft::cli {
namespace {

std::vector<int> chosen_axes(const FileRequest& request, const Shape& shape) {
  const auto rank = static_cast<int>(shape.size());
  if (rank == 0) stop("cannot transform {}: it is a single number, with no axis. Save an array.", request.input);
  std::vector<int> axes = request.axes;
  if (axes.empty()) {
    axes.resize(rank);
    std::ranges::iota(axes, 0);
  }
  for (int& axis : axes) {
    if (axis < -rank || axis >= rank) {
      stop("cannot transform axis {} of {}: its shape is ({}). Give axes from {} to {}.", axis, request.input,
           joined(shape, ", "), -rank, rank - 1);
    }
    axis = (axis + rank) % rank;
  }
  for (const int axis : axes) {
    if (std::ranges::count(axes, axis) > 1) stop("cannot transform axis {} twice. Give each axis once.", axis);
    if (shape[axis] == 0) stop("cannot transform axis {} of {}: it is empty.", axis, request.input);
  }
  return axes;
}

std::int64_t real_length(const FileRequest& request, std::int64_t bins) {
  const std::int64_t length = request.length.value_or(2 * (bins - 1));
  if (length < 1 || length / 2 + 1 != bins) {
    stop("cannot make {} reals of the {} bins in {}. Pass --length {}{}.", length, bins, request.input,
         bins > 1 ? formatted("{} or ", 2 * bins - 2) : "", 2 * bins - 1);
  }
  return length;
}

template <class Real>
void transform_as(const FileRequest& request, NpyFile& file, Kind kind, Direction direction) {
  const std::vector<int> axes = chosen_axes(request, file.shape());
  Shape lengths = file.shape();
  if (kind == Kind::complex_to_real) lengths[axes.back()] = real_length(request, lengths[axes.back()]);
  Shape result_shape = lengths;
  if (kind == Kind::real_to_complex) result_shape[axes.back()] = lengths[axes.back()] / 2 + 1;

  const Shape input_strides = file.strides();
  const Shape output_strides = strides_of(result_shape);
  const auto axis_at = [&](int axis) { return Axis{lengths[axis], input_strides[axis], output_strides[axis]}; };
  Layout layout;
  std::ranges::transform(axes, std::back_inserter(layout.axes), axis_at);
  for (int axis = 0; axis < std::ssize(lengths); ++axis) {
    if (std::ranges::count(axes, axis) == 0) layout.batch.push_back(axis_at(axis));
  }

  const Precision precision = sizeof(Real) == sizeof(float) ? Precision::float32 : Precision::float64;
  const AnyPlan plan({.kind = kind, .precision = precision, .out_of_place = layout},
                     {.device = request.device, .may_overwrite_input = true});
  const bool complex_result = kind != Kind::complex_to_real;
  const Buffer input(file.values<Real>(0, product(file.shape()), kind != Kind::real_to_complex), plan.device());
  Buffer<Real> output(product(result_shape) * (complex_result ? 2 : 1), plan.device());
  plan.execute(input, output, direction, {.scale = direction == Direction::inverse ? Scale::one_over_n() : Scale{}});
  write_npy<Real>(request.output, result_shape, complex_result,
                  [&](const Sink<Real>& sink) { sink(output.to_vector()); });
}

}  // namespace

void transform_file(const FileRequest& request, Kind kind, Direction direction) {
  if (const std::string extension = extension_of(request.output); !extension.empty() && extension != "npy") {
    stop("cannot write {}: the result is a NumPy array. End its name in .npy.", request.output);
  }
  NpyFile file(request.input);
  if (kind == Kind::real_to_complex && file.is_complex()) {
    stop("cannot take the rfft of {}: it is complex. Use fft.", request.input);
  }
  (file.is_single() ? transform_as<float> : transform_as<double>)(request, file, kind, direction);
}

}  // namespace fusefft::cli
