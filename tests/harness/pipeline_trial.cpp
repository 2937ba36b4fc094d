#include "harness/pipeline_trial.hpp"

#include <bit>
#include <numeric>
#include <random>

#include "harness/mirrored.hpp"
#include "harness/tensor.hpp"
#include "pipeline/design.hpp"
#include "support/text.hpp"

namespace fusefft::test {
namespace {

constexpr double gain = 0.75;
constexpr int modulus = 5;

double factor_of_code(const auto& index) {
  std::int64_t sum = 0;
  for (std::size_t axis = 0; axis < index.size(); ++axis) sum += index[axis] * static_cast<std::int64_t>(axis + 1);
  return gain * static_cast<double>(1 + sum % modulus);
}

Code source_for(Side side, bool is_real, Precision precision) {
  const std::string real = precision == f32 ? "float" : "double";
  const std::string type = real + (is_real ? "" : "2");
  const std::string product = is_real ? "value * factor" : "{value.x * factor, value.y * factor}";
  const std::string head =
      side == Side::input
          ? formatted(
                "{0} load(const {0}* data, Element at, int modulus, double gain) {{\n  const {0} value = "
                "data[at.offset];",
                type)
          : formatted("void store({0}* data, Element at, {0} value, int modulus, double gain) {{", type);
  return {.source = formatted(R"({}
  long sum = 0;
  for (int axis = 0; axis < 8; ++axis) sum += at.index[axis] * (axis + 1);
  const {} factor = gain * (1 + sum % modulus);
  {} {};
}})",
                              head, real, side == Side::input ? "return" : "data[at.offset] =", product),
          .parameters = parameters<int, double>()};
}

/// An array on the back end.
struct Array {
  Array(Backend& backend, const Shape& shape, const Shape& strides, bool is_real, Precision precision, Storage storage,
        int guard_bytes)
      : elements(shape, strides, is_real, precision, storage),
        buffer(buffer_for(backend, {&elements}, guard_bytes)),
        tensor(shape) {}

  void fill(Backend& backend, std::mt19937_64& random) {
    std::uniform_real_distribution<double> uniform(-1, 1);
    for (std::size_t index = 0; index < tensor.values.size(); ++index) {
      elements.write(buffer.host_origin(), index, {uniform(random), uniform(random)});
    }
    tensor.values = elements.read(buffer.host_origin());
    buffer.upload(backend);
  }

  Elements elements;
  Mirrored buffer;
  Tensor tensor;
};

/// One side with its factors.
struct End {
  End(Backend& backend, const pipeline::Operand& operand, const auto& stages, Precision precision, int guard_bytes)
      : data(backend, operand.shape, stages.strides.empty() ? packed(operand.shape) : stages.strides, operand.is_real(),
             precision, stages.storage, guard_bytes),
        factors(backend, stages.factors.shape, packed(stages.factors.shape), !stages.factors.is_complex, precision,
                Storage::full, guard_bytes),
        has_code(static_cast<bool>(stages.callable)),
        inputs{.factors = stages.factors.shape.empty() ? nullptr : factors.buffer.address(),
               .arguments = stages.code.source.empty() ? Arguments{} : Arguments{modulus, gain}} {}

  static Shape packed(const Shape& shape) {
    Shape strides(shape.size());
    std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), 1L, std::multiplies{});
    return strides;
  }

  Exact factor_at(const Shape& index) const {
    return factors.tensor.shape.empty() ? 1 : factors.tensor.broadcast_at(index);
  }
  Exact code_at(const Shape& index) const { return has_code ? factor_of_code(index) : 1; }

  Tensor fill_and_load(Backend& backend, std::mt19937_64& random) {
    data.fill(backend, random);
    factors.fill(backend, random);
    Tensor values = data.tensor;
    values.for_each([&](const Shape& index, Exact& value) { value *= factor_at(index) * code_at(index); });
    return values;
  }

  Array data;
  Array factors;
  bool has_code;
  StageInputs inputs;
};

/// Decibels stay magnitudes here, since their error has no bound near 0.
Tensor after_store(Tensor results, const End& output, Form form, std::optional<int> summed) {
  Shape shape = results.shape;
  if (summed) shape.erase(shape.begin() + *summed);
  Tensor stored(shape);
  results.for_each([&](Shape index, Exact& result) {
    if (summed) index.erase(index.begin() + *summed);
    Exact value = result * output.factor_at(index);
    if (form != Form::value) value = form == Form::power ? std::norm(value) : std::abs(value);
    stored.at(index) += form == Form::decibels ? value : value * output.code_at(index);
  });
  return stored;
}

/// The documented bound: that of a transform of the padded or extended length for each one that there is, and one
/// rounding for each stage.
double bound_of(const Operation& operation, const pipeline::Design& design, const Store& store) {
  Lengths lengths;
  int transforms = 1;
  if (const auto* fft = std::get_if<Fft>(&operation)) lengths = fft->lengths;
  if (std::holds_alternative<Stft>(operation)) lengths = {static_cast<std::int64_t>(design.points)};
  if (const auto* dct = std::get_if<Dct>(&operation)) {
    const int beyond = dct->is_sine ? 2 : -2;
    for (const std::int64_t length : dct->lengths) lengths.push_back(2 * length + (dct->type > 1 ? 0 : beyond));
  }
  if (const auto* convolution = std::get_if<Convolution>(&operation)) {
    for (std::size_t axis = 0; axis < convolution->signal.size(); ++axis) {
      lengths.push_back(std::bit_ceil<std::uint64_t>(convolution->signal[axis] + convolution->filter[axis]));
    }
    transforms = 3;
  }
  const double epsilon = accuracy_bound(design.precision, {1});
  const double linear = std::sqrt(transforms) * accuracy_bound(design.precision, lengths) + epsilon;
  return (store.form == Form::power ? 2 : 1) * linear + (store.form == Form::decibels ? 8 * epsilon : 0) +
         rounding_of(store.storage);
}

}  // namespace

void add_code(Load& load, bool is_real, Precision precision) {
  load.code = source_for(Side::input, is_real, precision);
  load.callable = [=](const void* input, const Element& at) {
    const auto part = [&](int number) -> double {
      const std::int64_t offset = is_real ? at.offset : 2 * at.offset + number;
      return precision == f32 ? static_cast<const float*>(input)[offset] : static_cast<const double*>(input)[offset];
    };
    return std::complex(part(0), part(1)) * factor_of_code(at.index);
  };
}

void add_code(Store& store, bool is_real, Precision precision) {
  store.code = source_for(Side::output, is_real, precision);
  store.callable = [=](void* output, const Element& at, std::complex<double> value) {
    for (int number = 0; number < (is_real ? 1 : 2); ++number) {
      const std::int64_t offset = is_real ? at.offset : 2 * at.offset + number;
      const double part = (number == 0 ? value.real() : value.imag()) * factor_of_code(at.index);
      if (precision == f32) static_cast<float*>(output)[offset] = static_cast<float>(part);
      if (precision == f64) static_cast<double*>(output)[offset] = part;
    }
  };
}

testing::AssertionResult run_pipeline(Backend& backend, const Operation& operation, const Options& options,
                                      int guard_bytes) {
  Pipeline plan(operation, options);
  // Only to lay out the arrays.
  const pipeline::Design design =
      std::visit([&](const auto& each) { return pipeline::design(each, backend); }, operation);
  const auto& [precision, points, main, filter] = design;
  const auto failure = [&] {
    return testing::AssertionFailure() << formatted("from ({}) to ({}), {}\n", joined(plan.input_shape(), ", "),
                                                    joined(plan.output_shape(), ", "), plan.explain());
  };
  const Store store = std::visit([](const auto& each) { return each.store; }, operation);
  const auto* convolution = std::get_if<Convolution>(&operation);
  End input(backend, main.input, std::visit([](const auto& each) { return each.load; }, operation), precision,
            guard_bytes);
  End taps(backend, filter.input, convolution != nullptr ? convolution->filter_load : Load{}, precision, guard_bytes);
  End output(backend, main.output, store, precision, guard_bytes);
  std::mt19937_64 random(input.data.tensor.values.size());
  Tensor signal = input.fill_and_load(backend, random);
  Tensor results = compute(operation, std::move(signal), taps.fill_and_load(backend, random));
  output.factors.fill(backend, random);
  // So that half precision neither overflows nor loses digits.
  const long double largest =
      std::abs(std::ranges::max(results.values, {}, [](Exact value) { return std::abs(value); }));
  const double scale = largest > 0 ? std::ldexp(1.0, 1 - std::ilogb(largest)) : 1;
  for (Exact& value : results.values) value *= scale;
  const auto* fft = std::get_if<Fft>(&operation);
  const Tensor expected = after_store(results, output, store.form, fft != nullptr ? fft->summed : std::nullopt);
  if (expected.shape != plan.output_shape())
    return failure() << formatted("it should be ({})", joined(expected.shape, ", "));

  const Mirrored work(backend, 0, static_cast<std::int64_t>(plan.work_area_bytes()), guard_bytes);
  const auto in_work_area = [&](const std::function<void()>& execute) {
    work.upload(backend);
    execute();
    const Bytes scratch = work.download(backend);
    EXPECT_TRUE(is_poison(std::span(scratch).first(guard_bytes)) && is_poison(std::span(scratch).last(guard_bytes)));
  };
  const auto run = [&](Pipeline& chosen) {
    if (convolution != nullptr) {
      in_work_area(
          [&] { chosen.set_filter(taps.data.buffer.address(), {.work_area = work.address(), .load = taps.inputs}); });
    }
    output.data.buffer.upload(backend);
    in_work_area([&] {
      chosen.execute(input.data.buffer.address(), output.data.buffer.address(),
                     {.scale = scale, .work_area = work.address(), .load = input.inputs, .store = output.inputs});
    });
    return output.data.buffer.download(backend);
  };
  Bytes bytes = run(plan);
  // Wherever general kernels can run it, they make the second run.
  Options quick = options;
  quick.effort = Effort::quick;
  const auto has_code = [](const pipeline::Operand& operand) {
    return operand.staging.stages.format == kernel::Format::code;
  };
  std::optional<Pipeline> twin;
  if (options.device == Device::cuda && options.effort != Effort::quick && !has_code(main.input) &&
      !has_code(main.output) && !has_code(filter.input))
    twin.emplace(operation, quick);
  if (run(twin ? *twin : plan) != bytes) return failure() << "a second run gave other bits";

  Tensor actual = output.data.tensor;
  actual.values = output.data.elements.read(bytes.data() + output.data.buffer.origin);
  if (store.form == Form::decibels) {
    actual.for_each(
        [&](const Shape& index, Exact& value) { value = std::pow(10, (value / output.code_at(index)).real() / 20); });
  }
  const double error = relative_error(actual.values, expected.values);
  const double bound = bound_of(operation, design, store);
  if (!(error <= bound)) return failure() << "the error is " << error << " and the bound " << bound;
  output.data.elements.erase(bytes.data() + output.data.buffer.origin);
  if (!is_poison(bytes)) return failure() << "it wrote outside the output";
  if (input.data.buffer.download(backend) != input.data.buffer.host) return failure() << "it changed the input";
  return testing::AssertionSuccess();
}

}  // namespace fusefft::test
