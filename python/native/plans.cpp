#include "plans.hpp"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <optional>

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>
#include <fusefft/fusefft.hpp>

#include "array.hpp"

namespace fusefft::python {
namespace {

using namespace nb::literals;
using Address = std::uintptr_t;
using Axes = std::vector<std::array<std::int64_t, 3>>;

void* at(Address address) { return std::bit_cast<void*>(address); }

/// Lets other Python threads run.
class GilRelease {
 public:
  GilRelease() = default;
  GilRelease(const GilRelease&) = delete;
  // Before 3.14, Python ends a daemon thread here if it is exiting, and unwinding through C++ would abort the process.
  ~GilRelease() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      for (;;) pause();
    }
  }

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

/// Releases the GIL, and selects the GPU if there is one.
class Errand {
 public:
  explicit Errand(int gpu) {
    if (gpu != no_gpu) scope_.emplace(gpu);
  }

 private:
  GilRelease release_;
  std::optional<GpuScope> scope_;
};

struct CapturedGraph {
  std::weak_ptr<const void> lifetime;

  static std::optional<CapturedGraph> on(Address stream) {
    CapturedGraph graph{graph_lifetime(std::bit_cast<Stream>(stream))};
    return graph.lifetime.expired() ? std::nullopt : std::optional(graph);
  }
};

/// The default count is fixed here, so that a later description tells what was planned.
Options options_for(int gpu, int threads) {
  if (threads == 0) threads = default_threads();
  return {.device = gpu == no_gpu ? Device::cpu : Device::cuda, .own_work_area = false, .threads = threads};
}

/// The caller's, or if it brings none, some of the host's.
class Scratch {
 public:
  Scratch(Address address, std::size_t bytes, int gpu)
      : own_(address == 0 && gpu == no_gpu ? new std::byte[bytes] : nullptr),
        address_(own_ ? own_.get() : at(address)) {}

  void* address() const { return address_; }

 private:
  std::unique_ptr<std::byte[]> own_;
  void* address_;
};

std::vector<Axis> axes_of(const Axes& triples) {
  std::vector<Axis> axes;
  for (const auto& [length, input_stride, output_stride] : triples)
    axes.push_back({length, input_stride, output_stride});
  return axes;
}

struct Transform {
  Problem problem;
  Options options;
  AnyPlan plan;
  Direction direction;
  double scale;
  int gpu;

  static Transform make(Kind kind, Precision precision, Direction direction, const Axes& axes, const Axes& batch,
                        double scale, int gpu, int threads) {
    const Errand errand(gpu);
    const Problem problem{kind, precision, Layout{axes_of(axes), axes_of(batch)}};
    const Options options = options_for(gpu, threads);
    return {problem, options, AnyPlan(problem, options), direction, scale, gpu};
  }

  void run(Address stream, Address work, Address output, Address input) const {
    const Errand errand(gpu);
    const Scratch scratch(work, plan.work_area_bytes(), gpu);
    plan.execute(at(input), at(output), direction, {scale, std::bit_cast<Stream>(stream), scratch.address()});
  }

  std::string describe() const {
    const Errand errand(gpu);
    return explain(problem, options);
  }
};

/// What an execution brings for one side.
struct Inputs {
  const void* factors = nullptr;
  std::vector<Parameter> parameters = {};
  std::array<std::byte, detail::argument_bytes> bytes = {};

  Inputs(Address address, std::vector<Parameter> types, const nb::bytes& values)
      : factors(at(address)), parameters(std::move(types)) {
    if (values.size() > bytes.size())
      throw nb::value_error("arguments take at most 64 bytes: pass the rest as an array");
    std::copy_n(static_cast<const std::byte*>(values.data()), values.size(), bytes.begin());
  }
};

StageInputs stage_inputs(const Inputs* inputs) {
  if (inputs == nullptr) return {};
  return {inputs->factors, Arguments::from_bytes(inputs->parameters, inputs->bytes)};
}

struct Fused {
  Pipeline plan;
  double scale;
  int gpu;

  static Fused make(const Operation& operation, double scale, int gpu, int threads) {
    const Errand errand(gpu);
    return {Pipeline(operation, options_for(gpu, threads)), scale, gpu};
  }

  void run(Address stream, Address work, Address output, Address input, Address filter, const Inputs* load,
           const Inputs* store) const {
    const Errand errand(gpu);
    const Scratch scratch(work, plan.work_area_bytes(), gpu);
    plan.execute(
        at(input), at(output),
        {scale, std::bit_cast<Stream>(stream), scratch.address(), stage_inputs(load), stage_inputs(store), at(filter)});
  }
};

template <class Bound>
nb::class_<Bound> bind_plan(nb::module_& module, const char* name) {
  return nb::class_<Bound>(module, name)
      .def_prop_ro("work_bytes", [](const Bound& bound) { return bound.plan.work_area_bytes(); })
      .def_prop_ro("table_bytes", [](const Bound& bound) { return bound.plan.table_bytes(); });
}

}  // namespace

void bind_plans(nb::module_& module) {
  nb::class_<CapturedGraph>(module, "Graph")
      .def_static("on", &CapturedGraph::on)
      .def_prop_ro("is_destroyed", [](const CapturedGraph& graph) { return graph.lifetime.expired(); })
      .def("is_same", [](const CapturedGraph& one, const CapturedGraph& other) {
        return one.lifetime.lock() == other.lifetime.lock();
      });
  bind_plan<Transform>(module, "Transform")
      .def(nb::new_(&Transform::make))
      .def("run", &Transform::run)
      .def("explain", &Transform::describe);
  nb::class_<Inputs>(module, "Inputs")
      .def(nb::init<Address, std::vector<Parameter>, const nb::bytes&>(), "factors"_a, "parameters"_a, "values"_a);
  bind_plan<Fused>(module, "Pipeline")
      .def(nb::new_(&Fused::make))
      .def("run", &Fused::run, "stream"_a, "work"_a, "output"_a, "input"_a, "filter"_a = 0, "load"_a = nb::none(),
           "store"_a = nb::none())
      .def("explain", [](const Fused& fused) { return fused.plan.explain(); });
}

}  // namespace fusefft::python
