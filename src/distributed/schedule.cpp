#include "distributed/schedule.hpp"

#include <algorithm>
#include <optional>

#include "problem/transform.hpp"
#include "support/integers.hpp"

namespace fusefft::distributed {
namespace {

constexpr std::int64_t most_chunks = 16;
constexpr std::int64_t least_chunk_bytes = 64 << 10;

Store other(Store store) { return store == Store::data ? Store::work : Store::data; }

/// The axis that is gathered goes outermost, so that a parcel arrives in one piece, and the one that is scattered next,
/// so that it leaves in long runs.
Order order_for_pencils(const Cut& from, const Cut& to) {
  Order order = natural_order(3);
  std::ranges::stable_sort(
      order, {}, [&](int axis) { return 2 * static_cast<int>(to.splits(axis)) + static_cast<int>(from.splits(axis)); });
  return order;
}

/// Stages take turns in the two arrays.
/// @param last_source  Where the last stage must find its input, if that matters.
void choose_stores(std::vector<Stage>& stages, std::optional<Store> last_source) {
  for (std::size_t number = 1; number < stages.size(); ++number)
    stages[number].source = other(stages[number - 1].source);
  if (!last_source || *last_source == stages.back().source) return;
  stages.back().source = *last_source;
  stages[stages.size() - 2].overlaps = false;
}

void choose_orders(Schedule& schedule) {
  std::vector<Stage>& stages = schedule.stages;
  const Order natural = natural_order(schedule.lengths.size());
  Order order = natural;
  for (Stage& stage : stages) {
    stage.source_order = order;
    if (&stage == &stages.back()) break;
    const Stage& next = *std::next(&stage);
    if (&next == &stages.back() && next.source == Store::data) {
      order = natural;
    } else if (schedule.decomposition.columns > 1 && !stage.axes.empty()) {
      order = order_for_pencils(stage.cut, next.cut);
    }
    stage.result_order = order;
    stage.result = order != stage.source_order || stage.twiddles ? Store::ring : stage.source;
    if (!stage.overlaps) stage.result = other(stage.source);
  }
  stages.back().result_order = natural;
}

Schedule completed(Schedule schedule, std::optional<Store> last_source) {
  choose_stores(schedule.stages, last_source);
  choose_orders(schedule);
  const std::int64_t share =
      product(schedule.decomposition.lengths) / schedule.decomposition.ranks() * schedule.element_bytes();
  for (Stage& stage : std::span(schedule.stages).first(schedule.stages.size() - 1)) {
    const Box largest = schedule.decomposition.box(stage.cut, 0);
    const auto suits = [&](int axis) {
      return std::min(largest.length(axis), most_chunks) * static_cast<int>(stage.cut.splits(axis));
    };
    stage.chunk_axis = std::ranges::max(stage.result_order, {}, suits);
    stage.chunks = static_cast<int>(std::clamp<std::int64_t>(share / least_chunk_bytes, 1, suits(stage.chunk_axis)));
  }
  return schedule;
}

std::optional<Parcel> parcel_of(const Schedule& schedule, std::size_t stage, int sender, int receiver, int number) {
  const Stage& now = schedule.stages[stage];
  const Array target{schedule.decomposition.box(schedule.stages[stage + 1].cut, receiver), now.result_order};
  const Box piece = intersection(schedule.chunk(now, sender, number), target.box);
  if (piece.points() == 0) return std::nullopt;
  return Parcel{sender, receiver,
                block_between(piece, schedule.result_array(now, sender, number), target, schedule.element_bytes())};
}

}  // namespace

std::int64_t Schedule::element_bytes() const { return complex_bytes(precision); }

Box Schedule::chunk(const Stage& stage, int rank, int number) const {
  // Each column starts at another part. Otherwise pencils could all send a chunk to the same rank at once.
  const int first = rank % decomposition.columns * stage.chunks / decomposition.columns;
  return part_of(decomposition.box(stage.cut, rank), stage.chunk_axis, (first + number) % stage.chunks, stage.chunks);
}

Array Schedule::result_array(const Stage& stage, int rank, int number) const {
  return {stage.result == Store::ring ? chunk(stage, rank, number) : decomposition.box(stage.cut, rank),
          stage.result_order};
}

std::int64_t Schedule::room(Store store, int rank) const {
  std::int64_t most = 0;
  for (const Stage& stage : stages) {
    if (stage.source == store) most = std::max(most, decomposition.box(stage.cut, rank).points());
    for (int number = 0; number < stage.chunks && stage.result == store; ++number) {
      most = std::max(most, result_array(stage, rank, number).box.points());
    }
  }
  return most;
}

// Each rank starts with the next, so that they do not all send to the same one at once.
std::vector<Parcel> Schedule::parcels_from(std::size_t stage, int sender, int chunk) const {
  std::vector<Parcel> parcels;
  for (int turn = 1; turn <= decomposition.ranks(); ++turn) {
    if (const auto parcel = parcel_of(*this, stage, sender, (sender + turn) % decomposition.ranks(), chunk))
      parcels.push_back(*parcel);
  }
  return parcels;
}

std::vector<Parcel> Schedule::parcels_to(std::size_t stage, int receiver, int chunk) const {
  std::vector<Parcel> parcels;
  for (int sender = 0; sender < decomposition.ranks(); ++sender) {
    if (const auto parcel = parcel_of(*this, stage, sender, receiver, chunk)) parcels.push_back(*parcel);
  }
  return parcels;
}

Cut cut_of(Arrangement arrangement, const Decomposition& decomposition) {
  const int axis = arrangement == Arrangement::natural ? 0 : 1;
  return {axis, decomposition.columns > 1 ? axis + 1 : -1};
}

Schedule schedule_for_grid(Kind kind, Precision precision, const Shape& lengths, int rows, int columns,
                           Arrangement from, Arrangement to) {
  Decomposition decomposition{lengths, rows, columns};
  if (kind != Kind::complex_to_complex) decomposition.lengths.back() = halved(lengths.back());
  const Cut natural = cut_of(Arrangement::natural, decomposition);
  const Cut transposed = cut_of(Arrangement::transposed, decomposition);
  std::vector<Stage> stages{{natural, lengths.size() == 3 ? std::vector{1, 2} : std::vector{1}}, {transposed, {0}}};
  if (columns > 1) stages = {{natural, {2}}, {{0, 2}, {1}}, {transposed, {0}}};

  // The real axis is the last to be transformed on the way to reals.
  const bool goes_back = kind == Kind::complex_to_real || from == Arrangement::transposed;
  if (goes_back) std::ranges::reverse(stages);
  if (goes_back && from == Arrangement::natural) stages.insert(stages.begin(), {natural, {}});
  if (!goes_back && to == Arrangement::natural) stages.push_back({natural, {}});
  const auto last_source = stages.back().axes.empty() ? std::optional(Store::data) : std::nullopt;
  return completed({kind, precision, lengths, decomposition, stages}, last_source);
}

Schedule schedule_for_line(Precision precision, const Shape& lengths, int ranks, Arrangement from) {
  std::vector<Stage> stages{{.cut = {1}, .axes = {0}, .twiddles = true}, {.cut = {0}, .axes = {1}}};
  if (from == Arrangement::natural) stages.insert(stages.begin(), {.cut = {0}});
  const Decomposition decomposition{lengths, ranks};
  Schedule schedule = completed({Kind::complex_to_complex, precision, lengths, decomposition, stages}, Store::work);
  schedule.stages.back().result_order = {1, 0};
  return schedule;
}

}  // namespace fusefft::distributed
