#include "cufft/dealt_batch.hpp"

#include "cufft/planned.hpp"
#include "cufft/status.hpp"
#include "problem/footprint.hpp"
#include "problem/validate.hpp"

namespace fusefft::cufft {
namespace {

/// How the entries of an array lie, in bytes. It is the same on the host and in each piece.
struct Entries {
  std::int64_t distance = 0;
  std::int64_t extent = 0;

  std::int64_t bytes(std::int64_t count) const { return count == 0 ? 0 : (count - 1) * distance + extent; }
  bool operator==(const Entries&) const = default;
};

Entries entries_of(const Transform& transform, Side side) {
  return {stride_of(transform.batch.front(), side) * element_bytes(transform, side),
          footprint(with_outer_length(transform, 1), side).end};
}

class DealtBatch final : public SpreadPlan {
 public:
  DealtBatch(const Problem& whole, const std::vector<int>& gpus)
      : SpreadPlan(whole, gpus), transforms_(validate(whole, default_options)) {
    for (const Side side : {Side::input, Side::output}) {
      if (const Entries entries = entries_of(transforms_.front(), side); entries.extent > entries.distance) {
        refuse(CUFFT_NOT_SUPPORTED,
               "the transforms of the batch are interleaved, so they cannot be dealt out to several GPUs.");
      }
    }
    team().for_each([&](int member, Queue& /*queue*/) {
      Problem part = whole;
      for (std::optional<Layout>* layout : {&part.out_of_place, &part.in_place}) {
        if (*layout) (*layout)->batch.front().length = share(member).points();
      }
      Options options = default_options;
      options.own_work_area = false;
      need_work_bytes(member, plans_.emplace_back(std::make_unique<Planned>(part, options))->work_size());
    });
  }

  std::vector<std::size_t> piece_bytes(int format) const override { return bytes_for(in_format(format)); }

  void upload(cudaLibXtDesc& to, const std::byte* host) const override {
    const Entries entries = in_format(to.subFormat, Side::input);
    const std::vector<std::byte*> pieces = pieces_of(to, bytes_for(entries));
    move(entries, [&](int member, std::int64_t start) { return std::pair(pieces[member], host + start); });
  }

  void download(std::byte* host, const cudaLibXtDesc& from) const override {
    const Entries entries = in_format(from.subFormat, Side::output);
    const std::vector<std::byte*> pieces = pieces_of(from, bytes_for(entries));
    move(entries, [&](int member, std::int64_t start) { return std::pair(host + start, pieces[member]); });
  }

  void copy(cudaLibXtDesc& /*to*/, const cudaLibXtDesc& /*from*/) const override {
    refuse(CUFFT_NOT_SUPPORTED,
           "a batch is always in order, so it has no copy between arrays. Copy each piece with cudaMemcpy.");
  }

  void execute(cudaLibXtDesc& input, cudaLibXtDesc& output, Direction direction,
               std::optional<Stream> stream) const override {
    const bool in_place = pieces_of(input, bytes_for({})) == pieces_of(output, bytes_for({}));
    const Transform& transform = in_place ? transforms_.back() : transforms_.front();
    check_rows(input, transform, Side::input);
    check_rows(output, transform, Side::output);
    const std::vector<std::byte*> from = pieces_of(input, bytes_for(entries_of(transform, Side::input)));
    const std::vector<std::byte*> to = pieces_of(output, bytes_for(entries_of(transform, Side::output)));
    const std::vector<std::byte*> areas = work_areas(stream);
    team().run(stream, [&] {
      team().for_each([&](int member, Queue& queue) {
        plans_[member]->execute(from[member], to[member], direction,
                                {.stream = queue.stream(), .work_area = areas[member]});
      });
    });
  }

 private:
  Box share(int member) const {
    return distributed::part_of({{0}, {transforms_.front().batch.front().length}}, 0, member, team().size());
  }

  /// @param side  Which of the two an array that is transformed in place holds. None for room for both.
  Entries in_format(int format, std::optional<Side> side = {}) const {
    if (format == CUFFT_XT_FORMAT_INPUT) return entries_of(transforms_.front(), Side::input);
    if (format == CUFFT_XT_FORMAT_OUTPUT) return entries_of(transforms_.front(), Side::output);
    if (format != CUFFT_XT_FORMAT_INPLACE)
      refuse(CUFFT_INVALID_VALUE, "a batch has no format {}. Use INPUT, OUTPUT or INPLACE.", format);
    if (side) return entries_of(transforms_.back(), *side);
    const std::int64_t distance =
        std::max(in_format(format, Side::input).distance, in_format(format, Side::output).distance);
    return {distance,
            std::max({distance, in_format(format, Side::input).extent, in_format(format, Side::output).extent})};
  }

  /// Copies go by an array's format, and executions by their placement.
  void check_rows(const cudaLibXtDesc& array, const Transform& transform, Side side) const {
    if (array.subFormat == CUFFT_XT_FORMAT_INPLACE && in_format(array.subFormat, side) != entries_of(transform, side)) {
      refuse(CUFFT_INVALID_VALUE,
             "an INPLACE array has padded rows of reals, and a transform out of place does not. Make the array with "
             "the format {}.",
             side == Side::input ? "INPUT" : "OUTPUT");
    }
  }

  std::vector<std::size_t> bytes_for(const Entries& entries) const {
    std::vector<std::size_t> bytes(team().size());
    for (int member = 0; member < team().size(); ++member) bytes[member] = entries.bytes(share(member).points());
    return bytes;
  }

  /// `ends(member, start)` gives the target and the source, where `start` is that of its share on the host.
  void move(const Entries& entries, const auto& ends) const {
    team().run(std::nullopt, [&] {
      team().for_each([&](int member, Queue& queue) {
        if (share(member).points() == 0) return;
        const auto [to, from] = ends(member, share(member).start.front() * entries.distance);
        queue.copy(to, from, {.run_bytes = entries.bytes(share(member).points())});
      });
    });
  }

  std::vector<Transform> transforms_;  ///< Out of place, and in place.
  std::vector<std::unique_ptr<Planned>> plans_;
};

}  // namespace

std::unique_ptr<SpreadPlan> make_dealt_batch(const Problem& problem, const std::vector<int>& gpus) {
  return std::make_unique<DealtBatch>(problem, gpus);
}

}  // namespace fusefft::cufft
