#include "harness/trial.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include "harness/mirrored.hpp"
#include "problem/validate.hpp"
#include "support/text.hpp"

namespace fusefft::test {
namespace {

void fill_input(const Trial& trial, const Elements& input, unsigned char* origin) {
  std::mt19937_64 random(input.offsets.size());
  std::uniform_real_distribution<double> uniform(-1, 1);
  const std::int64_t entries = point_count(trial.layout.batch);
  std::vector<Exact> values(input.offsets.size() / entries);
  for (std::int64_t entry = 0; entry < entries; ++entry) {
    for (Exact& value : values) value = {uniform(random), uniform(random)};
    if (trial.edit) trial.edit(entry, values);
    for (std::size_t index = 0; index < values.size(); ++index) {
      input.write(origin, entry * values.size() + index, values[index]);
    }
  }
}

/// The root mean square of each batch entry's relative error, so that a large entry cannot hide the others.
double error_of(const Trial& trial, const Lengths& lengths, const std::vector<Exact>& input,
                const std::vector<Exact>& output) {
  const std::int64_t entries = point_count(trial.layout.batch);
  const std::int64_t input_size = std::ssize(input) / entries;
  double sum = 0;
  for (std::int64_t entry = 0; entry < entries; ++entry) {
    if (entry == trial.ignored_entry) continue;
    const auto first = input.begin() + entry * input_size;
    std::vector<Exact> expected =
        reference_transform({first, first + input_size}, trial.kind, lengths, trial.direction);
    for (Exact& value : expected) value *= trial.scale;
    sum += std::pow(relative_error(std::span(output).subspan(entry * expected.size()), expected), 2);
  }
  return std::sqrt(sum / static_cast<double>(entries - (trial.ignored_entry < 0 ? 0 : 1)));
}

/// In place, what is left of the input beside the output is unspecified.
bool have_same_bits(const Bytes& first, const Bytes& second, std::int64_t origin, const Elements* input,
                    const Elements& output) {
  Bytes mixed = second;
  const auto take = [&](const Elements& side, const Bytes& from) {
    for (const std::int64_t offset : side.offsets)
      std::copy_n(&from[origin + offset], side.bytes, &mixed[origin + offset]);
  };
  if (input != nullptr) take(*input, first);
  take(output, second);
  return mixed == first;
}

std::string element_name(const Trial& trial, Side side) {
  return formatted("{}{}", trial.precision == f32 ? "float" : "double", is_real(trial.kind, side) ? "" : "2");
}

/// An int for each offset of one side, in which a callback counts its calls.
class Tally {
 public:
  Tally(Backend& backend, const Elements& side, bool has_callback)
      : first_(std::ranges::min(side.offsets) / side.bytes),
        expected_(std::ranges::max(side.offsets) / side.bytes - first_ + 1),
        counts_(backend, first_ * int_bytes, (first_ + std::ssize(expected_)) * int_bytes, 0) {
    std::ranges::fill(counts_.host, 0);
    for (const std::int64_t offset : side.offsets) expected_[offset / side.bytes - first_] += has_callback ? 1 : 0;
  }

  CallbackArguments restart(Backend& backend) const {
    counts_.upload(backend);
    return {.info = counts_.address(), .shared_bytes = callback_shared_bytes};
  }

  bool is_right(Backend& backend) const {
    return std::ranges::equal(std::as_bytes(std::span(expected_)), counts_.download(backend), {}, std::to_integer<int>);
  }

 private:
  static constexpr std::int64_t int_bytes = sizeof(int);

  std::int64_t first_;
  std::vector<int> expected_;
  Mirrored counts_;
};

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Trial& trial) {
  stream << describe(Problem::strided(trial.kind, trial.precision, trial.layout))
         << (trial.in_place ? ", in place" : "") << (trial.direction == Direction::inverse ? ", inverse" : "")
         << (trial.storage == Storage::full ? "" : ", 16 bits") << (trial.load ? ", load" : "")
         << (trial.store ? ", store" : "") << ", strides";
  for (const auto* axes : {&trial.layout.batch, &trial.layout.axes}) {
    for (const Axis& axis : *axes) stream << ' ' << axis.input_stride << "->" << axis.output_stride;
  }
  return stream;
}

Trial packed(Kind kind, Precision precision, const Lengths& lengths, std::int64_t batch, bool in_place) {
  const Problem problem = Problem::packed(kind, precision, lengths, batch);
  return {.kind = kind,
          .precision = precision,
          .layout = (in_place ? problem.in_place : problem.out_of_place).value_or(Layout{}),
          .in_place = in_place,
          .direction = kind == Kind::complex_to_real ? Direction::inverse : Direction::forward};
}

std::string counting_source(const Trial& trial, Side side) {
  // It writes both ends of its shared memory, which would spoil the tile if the two overlapped.
  return formatted(R"(
{0} {1}(void* decoy, unsigned long long offset, {2} void* info, void* shared) {{
  {3}& element = reinterpret_cast<{3}*>(static_cast<char*>(decoy) - {4})[static_cast<long long>(offset)];
  count_call(static_cast<int*>(info) + static_cast<long long>(offset));
  static_cast<volatile int*>(shared)[0] = -1;
  static_cast<volatile int*>(shared)[{6}] = -1;
  {5};
}}
)",
                   side == Side::input ? element_name(trial, side) : "void", side == Side::input ? "load" : "store",
                   side == Side::input ? "" : element_name(trial, side) + " value,", element_name(trial, side),
                   decoy_distance(trial), side == Side::input ? "return element" : "element = value",
                   callback_shared_bytes / sizeof(int) - 1);
}

std::int64_t decoy_distance(const Trial& trial) {
  return trial.in_place && !(trial.load && trial.store) ? 0 : std::int64_t{1} << 46;
}

Problem problem_of(const Trial& trial) {
  Problem problem{.kind = trial.kind, .precision = trial.precision};
  (trial.in_place ? problem.in_place : problem.out_of_place) = trial.layout;
  problem.input = trial.load ? trial.load(trial, Side::input) : Access{.storage = trial.storage};
  problem.output = trial.store ? trial.store(trial, Side::output) : Access{.storage = trial.storage};
  return problem;
}

Transform transform_of(const Trial& trial) {
  return validate(problem_of(trial), {.may_overwrite_input = trial.may_overwrite_input}).at(0);
}

decltype(Subject::execute) execution_of(const AnyPlan& plan, const Trial& trial) {
  return [&plan, direction = trial.direction](const void* input, void* output, const Execution& execution) {
    plan.execute(input, output, direction, execution);
  };
}

testing::AssertionResult run_trial(Backend& backend, const Subject& subject, const Trial& trial, int guard_bytes) {
  const auto failure = [&] { return testing::AssertionFailure() << trial << "\n"; };
  const Elements input(trial, Side::input);
  const Elements output(trial, Side::output);
  Mirrored source =
      trial.in_place ? buffer_for(backend, {&input, &output}, guard_bytes) : buffer_for(backend, {&input}, guard_bytes);
  fill_input(trial, input, source.host_origin());
  const Mirrored target = trial.in_place ? source : buffer_for(backend, {&output}, guard_bytes);
  const Mirrored work(backend, 0, static_cast<std::int64_t>(subject.work_bytes), guard_bytes);
  const Tally loads(backend, input, trial.load != nullptr);
  const Tally stores(backend, output, trial.store != nullptr);

  const auto run = [&](const auto& execute) {
    for (const Mirrored* buffer : {&std::as_const(source), &target, &work}) buffer->upload(backend);
    execute(static_cast<char*>(source.address()) + (trial.load ? decoy_distance(trial) : 0),
            static_cast<char*>(target.address()) + (trial.store ? decoy_distance(trial) : 0),
            {.scale = trial.scale,
             .work_area = work.address(),
             .load = loads.restart(backend),
             .store = stores.restart(backend)});
    return target.download(backend);
  };
  Bytes result = run(subject.execute);
  if (!have_same_bits(result, run(subject.execute_again), target.origin, trial.in_place ? &input : nullptr, output)) {
    return failure() << "a second run gave other bits";
  }
  if (!loads.is_right(backend) || !stores.is_right(backend)) {
    return failure() << "a callback was not called once for each element";
  }

  Lengths lengths;
  for (const Axis& axis : trial.layout.axes) lengths.push_back(axis.length);
  const double error =
      error_of(trial, lengths, input.read(source.host_origin()), output.read(result.data() + target.origin));
  const double bound = accuracy_bound(trial.precision, lengths) + rounding_of(trial.storage);
  if (!(error <= bound)) return failure() << "the error is " << error << " and the bound " << bound;

  output.erase(result.data() + target.origin);
  if (trial.in_place) input.erase(result.data() + target.origin);
  if (!is_poison(result)) return failure() << "it wrote outside the output";
  if (!trial.in_place) {
    Bytes after = source.download(backend);
    if (trial.may_overwrite_input && trial.kind == Kind::complex_to_real && !trial.load) {
      input.erase(after.data() + source.origin);
      input.erase(source.host_origin());
    }
    if (after != source.host) return failure() << "it changed the input";
  }
  const Bytes scratch = work.download(backend);
  if (!is_poison(std::span(scratch).first(guard_bytes)) || !is_poison(std::span(scratch).last(guard_bytes))) {
    return failure() << "it wrote outside the work area";
  }
  return testing::AssertionSuccess();
}

}  // namespace fusefft::test
