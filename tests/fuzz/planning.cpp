// Any numbers as the arguments of a plan or a pipeline. They are drawn up or refused, and nothing is built.
#include <algorithm>
#include <cstring>

#include <fusefft/fusefft.hpp>

#include "cpu/cpu_backend.hpp"
#include "cufft/request.hpp"
#include "cufft/status.hpp"
#include "outcome.hpp"
#include "pipeline/design.hpp"

namespace fusefft {
namespace {

class Drawer {
 public:
  explicit Drawer(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

  template <class Choice = int>
  Choice below(int count) {
    const int byte = bytes_.empty() ? 0 : bytes_.front();
    bytes_ = bytes_.subspan(bytes_.empty() ? 0 : 1);
    return static_cast<Choice>(byte % count);
  }

  /// Small ones, those around a power of two, and any at all.
  std::int64_t number() {
    const int form = below(8);
    if (form < 4) return below(256) - form / 3;
    std::uint64_t bits = 0;
    for (int count = form == 7 ? 8 : 2; count > 0; --count) bits = bits << 8 | below(256);
    if (form == 6) bits = (std::uint64_t{1} << bits % 64) + (bits >> 14) - 2;
    return static_cast<std::int64_t>(bits);
  }

  Shape shape(int most) {
    return several<std::int64_t>(most, [&] { return number(); });
  }
  std::vector<Axis> axes(int most) {
    return several<Axis>(most, [&] { return Axis{number(), number(), number()}; });
  }
  std::vector<Part> parts() {
    return several<Part>(3, [&] { return Part{number(), number(), below<bool>(2)}; });
  }
  Load load() { return {.storage = below<Storage>(5), .strides = shape(4), .factors = {shape(2), below<bool>(2)}}; }
  Store store() {
    return {.factors = {shape(2), below<bool>(2)},
            .form = below<Form>(4),
            .storage = below<Storage>(5),
            .strides = shape(4)};
  }

 private:
  template <class Item>
  std::vector<Item> several(int most, const auto& make) {
    std::vector<Item> items(below(most + 1));
    std::ranges::generate(items, make);
    return items;
  }

  std::span<const std::uint8_t> bytes_;
};

Problem cufft_problem(Drawer& draw) {
  const cufft::Types types{draw.below<Kind>(3), draw.below<Precision>(2)};
  std::array<long long, 9> numbers{};
  std::ranges::generate(numbers, [&] { return draw.number(); });
  const auto embedding = [&](int first) {
    return cufft::Embedding<long long>{draw.below<bool>(2) ? &numbers.at(first) : nullptr, draw.number(),
                                       draw.number()};
  };
  const int rank = draw.below(5);
  const auto input = embedding(3);
  const auto output = embedding(6);
  return cufft::advanced_problem<long long>(types, rank, numbers.data(), input, output, draw.number());
}

Problem native_problem(Drawer& draw) {
  Problem problem{draw.below<Kind>(3), draw.below<Precision>(2), Layout{draw.axes(4), draw.axes(7)}};
  if (draw.below<bool>(2)) problem.in_place = problem.out_of_place;
  problem.output.storage = draw.below<bool>(2) ? draw.below<Storage>(5) : Storage::full;
  return problem;
}

Operation operation(Drawer& draw) {
  switch (draw.below(4)) {
    case 0:
      return Fft{draw.below<Kind>(3),
                 draw.below<Precision>(2),
                 draw.below<Direction>(2),
                 draw.shape(3),
                 draw.shape(3),
                 draw.parts(),
                 draw.parts(),
                 draw.below<bool>(2) ? std::optional(draw.below(4)) : std::nullopt,
                 draw.load(),
                 draw.store()};
    case 1:
      return Convolution{draw.below<bool>(2), draw.below<Precision>(2),
                         draw.shape(3),       draw.shape(3),
                         draw.below<Mode>(4), draw.below<bool>(2),
                         draw.shape(4),       draw.shape(4),
                         draw.parts(),        draw.load(),
                         draw.load(),         draw.store()};
    case 2:
      return Stft{draw.below<bool>(2),
                  draw.below<Precision>(2),
                  draw.below<Direction>(2),
                  draw.number(),
                  std::vector(draw.below(256), 1.0),
                  draw.number(),
                  draw.number(),
                  draw.below<bool>(2),
                  draw.shape(3),
                  draw.load(),
                  draw.store()};
    default:
      return Dct{draw.below(6),
                 draw.below<bool>(2),
                 draw.below<Precision>(2),
                 draw.below<Direction>(2),
                 draw.below<Norm>(3),
                 draw.shape(3),
                 draw.shape(3),
                 draw.load(),
                 draw.store()};
  }
}

void plan(Drawer& draw) {
  const int form = draw.below(3);
  if (form == 0)
    return std::visit([](const auto& each) { pipeline::design(each, *cpu::make_backend(3)); }, operation(draw));
  const Problem problem = form == 1 ? cufft_problem(draw) : native_problem(draw);
  // Tuned plans take longest, so they are drawn least often.
  const int place = draw.below(32);
  const Options options{.device = Device::cpu,
                        .may_overwrite_input = draw.below<bool>(2),
                        .least_work_area = draw.below<bool>(2),
                        .effort = place == 31 ? Effort::tuned : Effort::quick};
  explain(problem, options, place < 16 ? "" : known_gpus().at(draw.below(7)));
}

}  // namespace
}  // namespace fusefft

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  fusefft::Drawer draw({data, size});
  fusefft::plan(draw);
  fusefft::fuzz::was_accepted = true;
  return 0;
} catch (const fusefft::Error&) {
  return 0;
} catch (const fusefft::cufft::Refusal&) {
  return 0;
}
