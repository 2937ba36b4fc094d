#include "gpu/relays.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "support/integers.hpp"
#include "support/text.hpp"

namespace fusefft::gpu {
namespace {

/// The packed array of one side. Its axes nest as the caller's do, so that a relay runs through both in order.
struct Relayed {
  Relay relay;
  std::vector<Transfer::Extent> extents = {};
  std::int64_t bytes = 0;
};

/// Turns one side of `transform` to a packed array, if it has a relay.
Relayed stage(Transform& transform, Side side) {
  Access& access = side == Side::input ? transform.input : transform.output;
  Relayed relayed{.relay = std::exchange(access.relay, {})};
  if (!relayed.relay) return relayed;

  std::vector<Axis> axes = stored_axes(transform, side);
  for (Axis& axis : axes) axis.output_stride = stride_of(axis, side);
  const std::vector<std::int64_t> packed = packed_strides(axes);
  const std::size_t rank = transform.axes.size();
  for (std::size_t index = 0; index < axes.size(); ++index) {
    Axis& axis = index < rank ? transform.axes[index] : transform.batch[index - rank];
    axes[index].input_stride = (side == Side::input ? axis.input_stride : axis.output_stride) = packed[index];
  }
  for (const Axis& axis : merge_axes(axes)) relayed.extents.push_back({axis.length, axis.output_stride});
  constexpr std::int64_t alignment = 256;
  relayed.bytes = round_up(point_count(axes) * element_bytes(transform, side), alignment);
  transform.may_overwrite_input = transform.may_overwrite_input || side == Side::input;
  return relayed;
}

struct Staged {
  explicit Staged(Transform whole)
      : inner(std::move(whole)), input(stage(inner, Side::input)), output(stage(inner, Side::output)) {
    const auto same = [](const Axis& axis) { return axis.input_stride == axis.output_stride; };
    inner.in_place = input.relay && output.relay && inner.kind == Kind::complex_to_complex &&
                     std::ranges::all_of(complex_axes(inner), same);
    if (inner.in_place) input.bytes = 0;  // one array serves both sides
  }

  std::int64_t bytes() const { return input.bytes + output.bytes; }

  Transform inner;
  Relayed input;
  Relayed output;
};

class RelayExecutor final : public Executor {
 public:
  RelayExecutor(Relayed input, Relayed output, std::shared_ptr<const Executor> inner, const Device& device)
      : input_(std::move(input)), output_(std::move(output)), inner_(std::move(inner)), device_(device) {}

  void run(const Call& call) const override {
    device_.submit([this, &call] {
      std::byte* gathered = call.address_of(Place::holding);
      std::byte* results = gathered + input_.bytes;
      Call inner = call;
      inner.work_area = results + output_.bytes;
      if (input_.relay) {
        input_.relay(
            {call.address_of(Place::input), call.input_start, input_.extents, gathered, call.load, call.stream});
        inner.input = gathered;
        inner.input_start = 0;
      }
      if (output_.relay) {
        inner.output = results;
        inner.output_start = 0;
      }
      inner_->run(inner);
      if (output_.relay) {
        output_.relay({call.output, call.output_start, output_.extents, results, call.store, call.stream});
      }
    });
  }

 private:
  Relayed input_;
  Relayed output_;
  std::shared_ptr<const Executor> inner_;
  const Device& device_;
};

}  // namespace

std::int64_t staging_bytes(const Transform& transform) { return Staged(transform).bytes(); }

Blueprint with_relays(const Transform& transform, const Planner& plan, const Device* device) {
  const Staged staged(transform);
  const Blueprint inner = plan(staged.inner);
  return {.work_bytes = staged.bytes() + inner.work_bytes,
          .description = formatted("{}{}{}", staged.input.relay ? "  a relay gathers the input\n" : "",
                                   staged.output.relay ? "  a relay scatters the output\n" : "", inner.description),
          .build = [=] { return std::make_unique<RelayExecutor>(staged.input, staged.output, inner.build(), *device); },
          .table_bytes = inner.table_bytes};
}

}  // namespace fusefft::gpu
