#include <fusefft/pipeline.hpp>

#include <algorithm>
#include <atomic>

#include "api/residence.hpp"
#include "pipeline/design.hpp"
#include "support/log.hpp"

namespace fusefft {
namespace {

using pipeline::Operand;
using pipeline::Program;

std::string describe(const Fft& fft) { return formatted("pipeline with an FFT of {}", joined(fft.lengths, "x")); }
std::string describe(const Stft& stft) { return formatted("short-time transform of {} samples", stft.samples); }

std::string describe(const Convolution& convolution) {
  return formatted("{} of {} with {}", convolution.correlates ? "correlation" : "convolution",
                   joined(convolution.signal, "x"), joined(convolution.filter, "x"));
}

std::string describe(const Dct& dct) {
  return formatted("{} of {}", dct.is_sine ? "DST" : "DCT", joined(dct.lengths, "x"));
}

std::string list_of(std::span<const Parameter> parameters) {
  std::vector<std::string> names;
  for (const Parameter& parameter : parameters) {
    names.push_back(
        formatted("{}{}", parameter.type.empty() ? "void" : parameter.type, parameter.is_pointer ? "*" : ""));
  }
  return formatted("({})", joined(names, ", "));
}

bool has_code(const Operand& operand) { return operand.staging.stages.format == kernel::Format::code; }

bool includes_header(std::string source) {
  std::erase_if(source, [](char letter) { return letter == ' ' || letter == '\t'; });
  return ("\n" + source).contains("\n#include");
}

void check_code(const Operand& operand, Device device) {
  const Staging& staging = operand.staging;
  // Kernels are cached by their source, so a change to a header would go unnoticed.
  if (includes_header(staging.code.source)) {
    pipeline::refuse("its code has an #include. Put the text of the header in the source.");
  }
  if (has_code(operand) && device == Device::cpu && !staging.load && !staging.store) {
    pipeline::refuse("it is for the CPU, and has code for the GPU alone. Set `callable` too, or plan for the GPU.");
  }
  if (has_code(operand) && device == Device::cuda && staging.code.source.empty() && !staging.code.linked) {
    pipeline::refuse("it is for the GPU, which cannot run a callable. Set `code` too, or plan for the CPU.");
  }
}

/// A convolution that transforms its filter at each execution, to the end of the work area.
class FilterFirst final : public Executor {
 public:
  FilterFirst(std::shared_ptr<const Executor> filter, std::shared_ptr<const Executor> main, std::size_t spectra_offset)
      : filter_(std::move(filter)), main_(std::move(main)), spectra_offset_(spectra_offset) {}

  void run(const Call& whole) const override {
    Call call = whole;
    call.input = whole.filter;
    call.load_stages = whole.filter_stages;
    call.output = whole.address_of(Place::holding) + spectra_offset_;
    filter_->run(call);
    Call rest = whole;
    rest.filter = call.output;
    main_->run(rest);
  }

 private:
  std::shared_ptr<const Executor> filter_;
  std::shared_ptr<const Executor> main_;
  std::size_t spectra_offset_;
};

}  // namespace

struct Pipeline::State : Residence {
  using Residence::Residence;

  pipeline::Design design;
  std::optional<std::pair<Spread, Spread>> spreads;  ///< Of the input and the output, unless either has code.
  std::string explanation;
  std::shared_ptr<const Executor> main;
  std::shared_ptr<const Executor> filter;
  std::shared_ptr<void> spectra;
  std::atomic<bool> has_filter = false;
  bool is_brought_filter = false;
  std::size_t table_bytes = 0;

  void check_side(const char* role, const void* pointer, const Operand& operand, const StageInputs& inputs,
                  Stream stream) const {
    const Staging& staging = operand.staging;
    if (!has_code(operand)) check_data(role, pointer, staging.element_bytes, operand.is_real(), stream);
    if (staging.stages.factors != kernel::Multiplier::none) {
      const bool is_real = staging.stages.factors == kernel::Multiplier::real;
      check_data("array of factors", inputs.factors, complex_bytes(design.precision) / (is_real ? 2 : 1), is_real,
                 stream);
    } else if (inputs.factors != nullptr) {
      refuse("its {} is given factors, but was planned with none. Give their shape when planning.", role);
    }
    if (device() == Device::cuda && !std::ranges::equal(inputs.arguments.parameters(), staging.code.parameters)) {
      refuse("the code of its {} was planned with the parameters {}, and is given {}.", role,
             list_of(staging.code.parameters), list_of(inputs.arguments.parameters()));
    }
  }

  void check_memory(const char* role, const Memory& memory, const Operand& operand) const {
    if (!has_code(operand)) check_buffer(role, memory, operand.footprint());
  }

  void start(const std::shared_ptr<const Executor>& executor, const void* input, void* output,
             const Run& choices) const {
    if (spectra) backend().keep_for_graph(choices.stream, spectra);
    run(executor, {.input = input,
                   .output = output,
                   .work_area = choices.work_area,
                   .scale = choices.scale.factor(design.points),
                   .stream = choices.stream,
                   .load_stages = &choices.load,
                   .store_stages = &choices.store,
                   .filter = is_brought_filter ? choices.filter : spectra.get(),
                   .filter_stages = &choices.filter_load});
  }
};

Pipeline::Pipeline(const Operation& operation, const Options& options) {
  const std::string description = std::visit([](const auto& each) { return describe(each); }, operation);
  state_ = std::make_unique<State>(description, std::visit([](const auto& each) { return each.precision; }, operation),
                                   options);
  Backend& backend = state_->backend();
  auto& [precision, points, main, filter] = state_->design;
  try {
    state_->design = std::visit([&](const auto& each) { return pipeline::design(each, backend); }, operation);
    for (const Operand* operand : {&main.input, &main.output, &filter.input}) check_code(*operand, state_->device());
  } catch (const Error& error) {
    fail(error.code(), "cannot plan a {}: {}", description, error.what());
  }
  const auto* convolution = std::get_if<Convolution>(&operation);
  state_->is_brought_filter = convolution != nullptr && !convolution->keeps_filter;
  const std::size_t spectra_bytes = filter.blueprint.build ? filter.output.footprint().end : 0;
  const std::size_t step_bytes = std::max(main.blueprint.work_bytes, filter.blueprint.work_bytes);
  const auto spectra_offset = round_up<std::size_t>(step_bytes, 256);
  const std::size_t work_bytes = state_->is_brought_filter ? spectra_offset + spectra_bytes : step_bytes;
  state_->table_bytes =
      main.blueprint.table_bytes + filter.blueprint.table_bytes + (state_->is_brought_filter ? 0 : spectra_bytes);
  state_->explanation =
      formatted("{} on {}\n{}work area: {} bytes", description, backend.name(), main.blueprint.description, work_bytes);
  if (logging()) log_line("planning a {}", state_->explanation);

  state_->set_work_area(work_bytes, options);
  if (!main.blueprint.build) return;
  if (!has_code(main.input) && !has_code(main.output))
    state_->spreads.emplace(main.input.spread(), main.output.spread());
  state_->main = main.blueprint.build();
  if (state_->is_brought_filter) {
    state_->main = std::make_unique<FilterFirst>(filter.blueprint.build(), std::move(state_->main), spectra_offset);
  } else if (filter.blueprint.build) {
    state_->spectra = backend.allocate(spectra_bytes);
    state_->filter = filter.blueprint.build();
  }
}

Pipeline::Pipeline(Pipeline&&) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&&) noexcept = default;
Pipeline::~Pipeline() = default;

void Pipeline::execute(const void* input, void* output, const Run& run) const {
  if (!state_->main) return;
  const Program& main = state_->design.main;
  if (input == output && input != nullptr) state_->refuse("the input is also the output. Pass a separate one.");
  if (state_->filter && !state_->has_filter) state_->refuse("it has no filter yet. Call set_filter first.");
  if (state_->is_brought_filter) {
    state_->check_side("filter", run.filter, state_->design.filter.input, run.filter_load, run.stream);
  } else if (run.filter != nullptr) {
    state_->refuse("it is brought a filter, which only a convolution that does not keep one takes.");
  }
  state_->check_side("input", input, main.input, run.load, run.stream);
  state_->check_side("output", output, main.output, run.store, run.stream);
  if (const auto& spreads = state_->spreads) state_->check_apart(spreads->first, input, spreads->second, output);
  state_->start(state_->main, input, output, run);
}

void Pipeline::execute(const Memory& input, Memory& output, const Run& run) const {
  state_->check_memory("input", input, state_->design.main.input);
  state_->check_memory("output", output, state_->design.main.output);
  execute(input.address(), output.address(), run);
}

void Pipeline::set_filter(const void* filter, const Run& run) {
  const Operand& taps = state_->design.filter.input;
  if (taps.shape.empty()) state_->refuse("it is given a filter, which only a convolution has.");
  if (state_->is_brought_filter) state_->refuse("it does not keep its filter. Pass that to each execution.");
  if (!state_->filter) return;
  state_->check_side("filter", filter, taps, run.load, run.stream);
  state_->start(state_->filter, filter, state_->spectra.get(), run);
  state_->has_filter = true;
}

void Pipeline::set_filter(const Memory& filter, const Run& run) {
  state_->check_memory("filter", filter, state_->design.filter.input);
  set_filter(filter.address(), run);
}

const Shape& Pipeline::input_shape() const { return state_->design.main.input.shape; }
const Shape& Pipeline::output_shape() const { return state_->design.main.output.shape; }
std::size_t Pipeline::output_size() const { return product(output_shape()); }
const std::string& Pipeline::explain() const { return state_->explanation; }
std::size_t Pipeline::work_area_bytes() const { return state_->work_bytes(); }
std::size_t Pipeline::table_bytes() const { return state_->table_bytes; }
Device Pipeline::device() const { return state_->device(); }

}  // namespace fusefft
