#include "harness/trial.hpp"

#include <algorithm>
#include <cstring>
#include <random>
#include <utility>

#include "problem/validate.hpp"

namespace fusefft::test {
namespace {

using Bytes = std::vector<unsigned char>;
constexpr unsigned char poison = 0xff;  // NaN in both precisions

/// The byte offset of every element of one side, in row-major order.
struct Elements {
  std::vector<std::int64_t> offsets{0};
  bool real = false;
  bool single = false;
  std::int64_t bytes = 0;

  Elements(const Trial& trial, bool input)
      : real(trial.kind == (input ? Kind::real_to_complex : Kind::complex_to_real)),
        single(trial.precision == Precision::float32),
        bytes((single ? 4 : 8) * (real ? 1 : 2)) {
    std::vector<Axis> axes = trial.layout.batch;
    axes.insert(axes.end(), trial.layout.axes.begin(), trial.layout.axes.end());
    if (trial.kind != Kind::complex_to_complex && !real) axes.back().length = axes.back().length / 2 + 1;
    for (const Axis& axis : axes) {
      std::vector<std::int64_t> finer;
      for (const std::int64_t offset : offsets) {
        for (std::int64_t index = 0; index < axis.length; ++index) {
          finer.push_back(offset + index * (input ? axis.input_stride : axis.output_stride) * bytes);
        }
      }
      offsets = std::move(finer);
    }
  }

  void write(unsigned char* origin, std::size_t index, Exact value) const {
    const std::complex<float> narrow(value);
    const std::complex<double> wide(value);
    std::memcpy(origin + offsets[index], single ? static_cast<const void*>(&narrow) : &wide, bytes);
  }

  std::vector<Exact> read(const unsigned char* origin) const {
    std::vector<Exact> values;
    for (const std::int64_t offset : offsets) {
      std::complex<float> narrow;
      std::complex<double> wide;
      std::memcpy(single ? static_cast<void*>(&narrow) : &wide, origin + offset, bytes);
      values.push_back(single ? Exact(narrow) : Exact(wide));
    }
    return values;
  }

  void erase(unsigned char* origin) const {
    for (const std::int64_t offset : offsets) std::memset(origin + offset, poison, bytes);
  }
};

/// A buffer on the back end, and its image on the host.
struct Mirrored {
  std::int64_t origin = 0;
  Bytes host;
  std::shared_ptr<void> memory;

  Mirrored(Backend& backend, std::int64_t begin, std::int64_t end, int guard_bytes)
      : origin(guard_bytes - begin), host(origin + end + guard_bytes, poison), memory(backend.allocate(std::max<std::size_t>(host.size(), 1))) {}

  unsigned char* host_origin() { return host.data() + origin; }
  void* address() const { return static_cast<unsigned char*>(memory.get()) + origin; }

  void upload(Backend& backend) const {
    if (!host.empty()) backend.copy(memory.get(), host.data(), host.size(), nullptr);
  }
  Bytes download(Backend& backend) const {
    Bytes bytes(host.size());
    if (!host.empty()) backend.copy(bytes.data(), memory.get(), bytes.size(), nullptr);
    return bytes;
  }
};

Mirrored buffer_for(Backend& backend, std::initializer_list<const Elements*> sides, int guard_bytes) {
  std::int64_t begin = 0;
  std::int64_t end = 0;
  std::int64_t alignment = 1;
  for (const Elements* side : sides) {
    begin = std::min(begin, std::ranges::min(side->offsets));
    end = std::max(end, std::ranges::max(side->offsets) + side->bytes);
    alignment = std::max(alignment, side->bytes);
  }
  // With a guard zone, data is aligned to its element and no more.
  const std::int64_t shift = guard_bytes > 0 ? alignment : 0;
  return {backend, begin - (-begin % alignment) - shift, end, guard_bytes};
}

void fill_input(const Trial& trial, const Elements& input, unsigned char* origin) {
  std::mt19937_64 random(input.offsets.size());
  std::uniform_real_distribution<double> uniform(-1, 1);
  const std::int64_t entries = point_count(trial.layout.batch);
  std::vector<Exact> values(input.offsets.size() / entries);
  for (std::int64_t entry = 0; entry < entries; ++entry) {
    for (Exact& value : values) value = {uniform(random), uniform(random)};
    if (trial.edit) trial.edit(entry, values);
    for (std::size_t index = 0; index < values.size(); ++index) input.write(origin, entry * values.size() + index, values[index]);
  }
}

/// The root mean square of each batch entry's relative error, so that a large entry cannot hide the others.
double error_of(const Trial& trial, const Lengths& lengths, const std::vector<Exact>& input, const std::vector<Exact>& output) {
  const std::int64_t entries = point_count(trial.layout.batch);
  const std::int64_t input_size = std::ssize(input) / entries;
  double sum = 0;
  for (std::int64_t entry = 0; entry < entries; ++entry) {
    if (entry == trial.ignored_entry) continue;
    const auto first = input.begin() + entry * input_size;
    std::vector<Exact> expected = reference_transform({first, first + input_size}, trial.kind, lengths, trial.direction);
    for (Exact& value : expected) value *= trial.scale;
    sum += std::pow(relative_error(std::span(output).subspan(entry * expected.size()), expected), 2);
  }
  return std::sqrt(sum / static_cast<double>(entries - (trial.ignored_entry < 0 ? 0 : 1)));
}

bool is_poison(std::span<const unsigned char> bytes) {
  return std::ranges::all_of(bytes, [](unsigned char byte) { return byte == poison; });
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Trial& trial) {
  stream << describe(Problem::strided(trial.kind, trial.precision, trial.layout)) << (trial.in_place ? ", in place" : "")
         << (trial.direction == Direction::inverse ? ", inverse" : "") << ", strides";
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

Transform transform_of(const Trial& trial) {
  const Problem problem = Problem::strided(trial.kind, trial.precision, trial.layout);
  return validate(problem, trial.may_overwrite_input).at(trial.in_place ? 1 : 0);
}

testing::AssertionResult run_trial(Backend& backend, const Blueprint& blueprint, const Trial& trial, int guard_bytes) {
  const auto failure = [&] { return testing::AssertionFailure() << trial << "\n" << blueprint.description; };
  const Elements input(trial, true);
  const Elements output(trial, false);
  Mirrored source = trial.in_place ? buffer_for(backend, {&input, &output}, guard_bytes) : buffer_for(backend, {&input}, guard_bytes);
  fill_input(trial, input, source.host_origin());
  const Mirrored target = trial.in_place ? source : buffer_for(backend, {&output}, guard_bytes);
  const Mirrored work(backend, 0, static_cast<std::int64_t>(blueprint.work_bytes), guard_bytes);

  const std::unique_ptr<Executor> executor = blueprint.build();
  const auto run = [&] {
    for (const Mirrored* buffer : {&std::as_const(source), &target, &work}) buffer->upload(backend);
    executor->run({.input = source.address(), .output = target.address(), .work_area = work.address(), .direction = trial.direction, .scale = trial.scale});
    return target.download(backend);
  };
  Bytes result = run();
  if (run() != result) return failure() << "a second run gave other bits";

  Lengths lengths;
  for (const Axis& axis : trial.layout.axes) lengths.push_back(axis.length);
  const double error = error_of(trial, lengths, input.read(source.host_origin()), output.read(result.data() + target.origin));
  const double bound = accuracy_bound(trial.precision, lengths);
  if (!(error <= bound)) return failure() << "the error is " << error << " and the bound " << bound;

  output.erase(result.data() + target.origin);
  if (trial.in_place) input.erase(result.data() + target.origin);
  if (!is_poison(result)) return failure() << "it wrote outside the output";
  if (!trial.in_place) {
    Bytes after = source.download(backend);
    if (trial.may_overwrite_input && trial.kind == Kind::complex_to_real) {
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
