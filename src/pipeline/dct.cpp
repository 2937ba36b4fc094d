// Each axis of a cosine or sine transform is one Fourier transform, between two stages that reorder and rotate.
// Types 2 and 3 take a real one of their own length (Makhoul, 1980), and type 4 a complex one of half of it. The others
// take the symmetric signal that they stand for, of twice the length.
#include <cmath>
#include <numbers>

#include "cpu/unit_roots.hpp"
#include "pipeline/design.hpp"
#include "pipeline/sequence.hpp"

namespace fusefft::pipeline {
namespace {

using kernel::Fold;
using kernel::Multiplier;
using Weight = kernel::Complex<long double>;

struct End {
  Fold fold = {};
  Multiplier multiplier = Multiplier::none;
  std::function<Weight(std::int64_t)> weight = {};
};

struct Method {
  Kind kind = Kind::real_to_complex;
  std::int64_t points = 0;
  End input = {};
  End output = {};
};

constexpr long double root_two = std::numbers::sqrt2_v<long double>;

Fold bend(kernel::Ramp a, kernel::Ramp b, std::int64_t turn, int sign) { return {Fold::Kind::bend, a, b, turn, sign}; }
Fold pair(kernel::Ramp a, kernel::Ramp b = {}, int sign = 1) { return {Fold::Kind::pair, a, b, 0, sign}; }

/// Weight p is `factor` times root `first + step * p` of order 8n.
End rotating(const Fold& fold, std::int64_t n, Weight factor, int first, int step) {
  return {fold, Multiplier::complex, [factor, roots = cpu::UnitRoots(8 * n), first, step](std::int64_t point) {
            return factor * roots.at<long double>(first + step * point);
          }};
}

Method first_type(std::int64_t n, bool is_sine, bool is_orthogonal) {
  if (is_sine) {
    return {.points = 2 * (n + 1),
            .input = {bend({-1, 1}, {2 * n + 1, -1}, n + 1, -1)},
            .output = rotating(pair({-1, 1}), 1, {0, 1}, 0, 0)};
  }
  const auto at_ends = [&](const Fold& fold, long double factor) -> End {
    if (!is_orthogonal) return {fold};
    return {fold, Multiplier::real, [=](std::int64_t point) { return Weight{point % (n - 1) == 0 ? factor : 1, 0}; }};
  };
  return {.points = 2 * (n - 1),
          .input = at_ends(bend({0, 1}, {2 * (n - 1), -1}, n, 1), root_two),
          .output = at_ends(pair({0, 1}), 1 / root_two)};
}

/// The sine transform is the cosine one with every other sample negated and the results reversed.
Method second_or_third_type(std::int64_t n, bool is_second, bool is_sine, bool is_orthogonal) {
  const End samples{bend({0, 2}, {2 * n - 1, -2}, (n + 1) / 2, is_sine ? -1 : 1)};
  End results = rotating(is_sine ? pair({n - 1, -1}, {-1, 1}, -1) : pair({0, 1}, {n, -1}, -1), n, {1, 0}, 0, 2);
  results.weight = [=, root = results.weight](std::int64_t point) {
    const long double edge = is_orthogonal && point == 0 ? root_two : 1;
    return is_second ? root(point) * (2 / edge) : conjugate(root(point)) * edge;
  };
  if (is_second) return {.points = n, .input = samples, .output = results};
  return {.kind = Kind::complex_to_real, .points = n, .input = results, .output = samples};
}

Method fourth_type(std::int64_t n, bool is_sine) {
  if (n % 2 == 1) {
    return {.kind = Kind::complex_to_complex,
            .points = 2 * n,
            .input = rotating(pair({0, 1}), n, {1, 0}, 0, 2),
            .output = rotating(pair({0, 1}), n, is_sine ? Weight{0, 2} : Weight{2, 0}, 1, 2)};
  }
  const kernel::Ramp evens{0, 2};
  const kernel::Ramp odds{n - 1, -2};
  return {.kind = Kind::complex_to_complex,
          .points = n / 2,
          .input = rotating(is_sine ? pair(odds, evens) : pair(evens, odds), n, {1, 0}, 1, 4),
          .output = rotating(pair(evens, odds, is_sine ? 1 : -1), n, {2, 0}, 0, 4)};
}

Method method_for(const Dct& dct, std::int64_t n) {
  const bool is_orthogonal = dct.orthogonalize.value_or(dct.norm == Norm::ortho);
  if (dct.type == 1) return first_type(n, dct.is_sine, is_orthogonal);
  if (dct.type == 4) return fourth_type(n, dct.is_sine);
  return second_or_third_type(n, (dct.type == 2) == (dct.direction == Direction::forward), dct.is_sine, is_orthogonal);
}

double scale_of(const Dct& dct) {
  const int beyond = dct.is_sine ? 1 : -1;
  double period = 1;
  for (const std::int64_t length : dct.lengths)
    period *= 2.0 * static_cast<double>(length + (dct.type == 1 ? beyond : 0));
  if (dct.norm == Norm::ortho) return 1 / std::sqrt(period);
  return (dct.norm == Norm::forward) == (dct.direction == Direction::forward) ? 1 / period : 1;
}

View view_of(const Operand& array, std::size_t dimension, const Method& method, Side side) {
  const End& end = side == Side::input ? method.input : method.output;
  View view(array);
  view.main = dimension;
  Staging& staging = view.array.staging;
  staging.stages.fold = end.fold;
  staging.stages.weights = end.multiplier;
  staging.weight = end.weight;
  const bool is_half = method.kind != Kind::complex_to_complex && !is_real(method.kind, side);
  if (end.weight) staging.weight_count = is_half ? halved(method.points) : method.points;
  return view;
}

/// A staged step reads all of a line before it writes any, so the steps between the first and the last are in place.
Sequence sequence_for(const Dct& dct, const Operand& input, const Operand& output) {
  Sequence sequence = Sequence::over(dct.batch);
  Operand between = unadorned(output);
  if (!between.is_plain() && dct.lengths.size() > 1) between = sequence.hold(output.shape, true, dct.precision);
  for (std::size_t axis = dct.lengths.size(); axis-- > 0;) {
    const Method method = method_for(dct, dct.lengths[axis]);
    const std::size_t dimension = dct.batch.size() + axis;
    std::vector<Coordinate> coordinates = batch_of(input.shape);
    coordinates[dimension] = {.length = method.points, .role = Role::transformed};
    const Step step{.kind = method.kind,
                    .precision = dct.precision,
                    .direction = method.kind == Kind::complex_to_real ? Direction::inverse : Direction::forward,
                    .scale = axis == 0 ? scale_of(dct) : 1,
                    .takes_scale = axis == 0};
    sequence.steps.push_back(connect(step, coordinates,
                                     view_of(sequence.steps.empty() ? input : between, dimension, method, Side::input),
                                     view_of(axis == 0 ? output : between, dimension, method, Side::output)));
  }
  return sequence;
}

/// The same with the two innermost axes in one trip, if the second of them is in place.
std::optional<Sequence> with_planes(Sequence sequence, std::size_t dimensions) {
  if (sequence.steps.size() < 2 || sequence.steps[1].to != sequence.steps[0].to || dimensions < 3) return std::nullopt;
  Step& first = sequence.steps[0];
  first.shared_axes = dimensions - 2;
  first.scale = sequence.steps[1].scale;
  first.takes_scale = sequence.steps[1].takes_scale;
  // The two steps count offsets into the output differently, so a portion of it has no one start.
  if (!is_holding(first.to)) sequence.entries = 1;
  return sequence;
}

}  // namespace

Design design(const Dct& dct, Backend& backend) {
  if (dct.type < 1 || dct.type > 4) refuse("it has type {}. Choose one from 1 to 4.", dct.type);
  check_lengths(dct.lengths, "transform", dct.type == 1 && !dct.is_sine ? 2 : 1);
  check_lengths(dct.batch, "batch", 0);
  const Shape shape = concatenated(dct.batch, dct.lengths);
  Program main{.input = loaded(dct.load, shape, true, dct.precision),
               .output = stored(dct.store, shape, true, dct.precision)};
  if (product(shape) > 0) {
    std::vector<Sequence> sequences{sequence_for(dct, main.input, main.output)};
    if (auto planes = with_planes(sequences.front(), shape.size())) sequences.push_back(std::move(*planes));
    main.blueprint = plan_fastest(backend, sequences).first;
  }
  return {.precision = dct.precision, .main = std::move(main)};
}

}  // namespace fusefft::pipeline
