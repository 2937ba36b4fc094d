#include "cufft/split_transform.hpp"

#include <bit>
#include <map>

#include "cufft/planned.hpp"
#include "cufft/status.hpp"
#include "support/integers.hpp"

namespace fusefft::cufft {
namespace {

using namespace distributed;

constexpr int natural = CUFFT_XT_FORMAT_INPLACE;
constexpr int shuffled = CUFFT_XT_FORMAT_INPLACE_SHUFFLED;
constexpr int shuffled_input = CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED;

Shape checked_lengths(const Problem& problem, std::size_t gpus) {
  const Layout layout = problem.in_place.value_or(Layout{});
  Shape lengths(layout.axes.size());
  std::ranges::transform(layout.axes, lengths.begin(), &Axis::length);
  if (problem.input.storage != Storage::full ||
      layout != Problem::packed(problem.kind, problem.precision, lengths).in_place) {
    refuse(CUFFT_NOT_SUPPORTED,
           "one transform on several GPUs needs floats or doubles, in the basic layout for in place.");
  }
  if (lengths.size() > 1) return lengths;
  const auto length = static_cast<std::size_t>(lengths.front());
  if (problem.kind != Kind::complex_to_complex)
    refuse(CUFFT_NOT_SUPPORTED, "one transform of one axis on several GPUs must be complex.");
  if (!std::has_single_bit(length) || !std::has_single_bit(gpus) || length < gpus * gpus) {
    refuse(CUFFT_INVALID_SIZE,
           "one transform of length {} cannot be split over {} GPUs. Both must be powers of two, and the length at "
           "least the square of the count.",
           length, gpus);
  }
  return lengths;
}

class SplitTransform final : public SpreadPlan {
 public:
  SplitTransform(const Problem& whole, const std::vector<int>& gpus)
      : SpreadPlan(whole, gpus), lengths_(checked_lengths(whole, gpus.size())), is_line_(lengths_.size() == 1) {
    const auto add = [&](int format, const Schedule& schedule) {
      team().for_each([&](int member, Queue& /*queue*/) {
        need_work_bytes(member, work_[format].emplace_back(schedule, member, default_options).work_bytes());
      });
    };
    if (is_line_) {
      const std::int64_t columns = std::int64_t{1}
                                   << std::countr_zero(static_cast<std::uint64_t>(lengths_.front())) / 2;
      lengths_ = {lengths_.front() / columns, columns};
      add(natural, schedule_for_line(whole.precision, lengths_, team().size(), Arrangement::natural));
      add(shuffled_input, schedule_for_line(whole.precision, lengths_, team().size(), Arrangement::transposed));
      return;
    }
    const auto between = [&](Arrangement from, Arrangement to) {
      return schedule_for_grid(whole.kind, whole.precision, lengths_, team().size(), 1, from, to);
    };
    add(natural, between(Arrangement::natural,
                         whole.kind == Kind::complex_to_real ? Arrangement::natural : Arrangement::transposed));
    if (whole.kind != Kind::real_to_complex) add(shuffled, between(Arrangement::transposed, Arrangement::natural));
  }

  /// Enough for every format, since each execution changes that.
  std::vector<std::size_t> piece_bytes(int format) const override {
    decomposition_for(format);
    std::vector<std::size_t> bytes(team().size());
    for (int member = 0; member < team().size(); ++member) {
      for (const int axis : {0, 1})
        bytes[member] = std::max<std::size_t>(
            bytes[member], schedule().decomposition.box({axis}, member).points() * schedule().element_bytes());
    }
    return bytes;
  }

  void upload(cudaLibXtDesc& to, const std::byte* host) const override {
    const std::vector<std::byte*> pieces = checked_pieces(to);
    if (problem().kind == Kind::real_to_complex) to.subFormat = natural;
    for_each_slab(to.subFormat, [&](int member, Queue& queue, const Array& slab, const Array& whole) {
      queue.copy(pieces[member], host, block_between(slab.box, whole, slab, schedule().element_bytes()));
    });
  }

  void download(std::byte* host, const cudaLibXtDesc& from) const override {
    const std::vector<std::byte*> pieces = checked_pieces(from);
    for_each_slab(from.subFormat, [&](int member, Queue& queue, const Array& slab, const Array& whole) {
      queue.copy(host, pieces[member], block_between(slab.box, slab, whole, schedule().element_bytes()));
    });
  }

  void copy(cudaLibXtDesc& to, const cudaLibXtDesc& from) const override {
    const std::vector<std::byte*> targets = checked_pieces(to);
    const std::vector<std::byte*> sources = checked_pieces(from);
    if (targets == sources)
      refuse(CUFFT_INVALID_VALUE, "an array cannot be copied to itself. Make another with cufftXtMalloc.");
    team().run(std::nullopt, [&] { put_in_order(targets, sources, from.subFormat); });
    to.subFormat = natural;
  }

  void execute(cudaLibXtDesc& input, cudaLibXtDesc& output, Direction direction,
               std::optional<Stream> stream) const override {
    const std::vector<std::byte*> pieces = checked_pieces(input);
    if (pieces != checked_pieces(output))
      refuse(CUFFT_INVALID_VALUE, "one transform on several GPUs runs in place. Pass the input as the output.");
    const int format = is_line_ && input.subFormat == shuffled ? natural : input.subFormat;
    if (!work_.contains(format))
      refuse(CUFFT_INVALID_VALUE,
             "reals must be in natural order, and this array is shuffled. Copy it to another first.");
    std::vector<Arrays> arrays(team().size());
    const std::vector<std::byte*> areas = work_areas(stream);
    for (int member = 0; member < team().size(); ++member) arrays[member] = {pieces[member], areas[member]};
    team().run(stream, [&] {
      if (format != input.subFormat) {
        put_in_order(areas, pieces, input.subFormat);
        put_in_order(pieces, areas, natural);
      }
      team().transform(work_.at(format), arrays, direction);
    });
    const bool is_restored = problem().kind == Kind::complex_to_real || format == shuffled;
    input.subFormat = output.subFormat = is_restored ? natural : shuffled;
  }

  /// Each GPU has one string.
  cufftXt1dFactors factors() const override {
    if (!is_line_) return SpreadPlan::factors();
    const long long size = product(lengths_);
    const long long strings = team().size();
    const long long first = lengths_[0];
    const long long second = lengths_[1];
    const auto shift = [](long long length) { return std::countr_zero(static_cast<unsigned long long>(length)); };
    return {.size = size,
            .stringCount = strings,
            .stringLength = size / strings,
            .substringLength = first / strings,
            .factor1 = first,
            .factor2 = second,
            .stringMask = size / strings - 1,
            .substringMask = first / strings - 1,
            .factor1Mask = first - 1,
            .factor2Mask = second - 1,
            .stringShift = shift(size / strings),
            .substringShift = shift(first / strings),
            .factor1Shift = shift(first),
            .factor2Shift = shift(second)};
  }

 private:
  const Schedule& schedule() const { return work_.at(natural).front().schedule(); }

  Decomposition decomposition_for(int format) const {
    if (format != natural && format != shuffled && (format != shuffled_input || !is_line_)) {
      refuse(CUFFT_INVALID_VALUE, "this transform has no format {}. Use INPLACE or INPLACE_SHUFFLED.", format);
    }
    Decomposition decomposition = schedule().decomposition;
    if (is_line_ && format == shuffled) std::ranges::reverse(decomposition.lengths);
    return decomposition;
  }

  static Array slab_of(const Decomposition& decomposition, int format, int member) {
    return {decomposition.box({format == natural ? 0 : 1}, member), natural_order(decomposition.lengths.size())};
  }

  std::vector<std::byte*> checked_pieces(const cudaLibXtDesc& array) const {
    return pieces_of(array, piece_bytes(array.subFormat));
  }

  void for_each_slab(int format, const auto& visit) const {
    const Decomposition decomposition = decomposition_for(format);
    team().run(std::nullopt, [&] {
      team().for_each([&](int member, Queue& queue) {
        const Array slab = slab_of(decomposition, format, member);
        if (slab.box.points() > 0) visit(member, queue, slab, Array{decomposition.whole(), slab.order});
      });
    });
  }

  void put_in_order(const std::vector<std::byte*>& targets, const std::vector<std::byte*>& sources, int format) const {
    const Decomposition decomposition = decomposition_for(format);
    team().for_each([&](int member, Queue& queue) {
      const Array from = slab_of(decomposition, format, member);
      for (int receiver = 0; receiver < team().size(); ++receiver) {
        const Array to = slab_of(decomposition, natural, receiver);
        const Box piece = intersection(from.box, to.box);
        if (piece.points() > 0)
          queue.copy(targets[receiver], sources[member], block_between(piece, from, to, schedule().element_bytes()));
      }
    });
    team().meet();
  }

  Shape lengths_;  ///< A line counts as a matrix.
  bool is_line_;
  std::map<int, std::vector<LocalWork>> work_;  ///< By the format of the input, for each GPU.
};

}  // namespace

std::unique_ptr<SpreadPlan> make_split_transform(const Problem& problem, const std::vector<int>& gpus) {
  return std::make_unique<SplitTransform>(problem, gpus);
}

}  // namespace fusefft::cufft
