#include "planner/recipe.hpp"

#include <algorithm>

#include "support/integers.hpp"

namespace fusefft::planner {

std::int64_t Trip::slabs() const { return divide_up(passes.front().job.line_count(), passes.front().job.slab_lines); }

std::int64_t Trip::blocks() const {
  if (first_shape().meeting != kernel::Meeting::cache) {
    return tile_count(passes.front().job, first_shape().lengths[kernel::line_axis]);
  }
  return (slabs() * timetable.rounds_per_slab + (std::ssize(passes) - 1) * timetable.lag) *
         timetable.tickets_per_round();
}

int Trip::shared_bytes() const {
  int slots = 0;
  for (const Pass& pass : passes) slots = std::max(slots, pass.shape.slots);
  return slots * static_cast<int>(complex_bytes(passes.front().job.precision));
}

std::int64_t Trip::counter_bytes() const {
  if (first_shape().meeting != kernel::Meeting::cache) return 0;
  return static_cast<std::int64_t>(sizeof(unsigned)) * (1 + slabs() * std::ssize(passes));
}

std::int64_t Sweep::work_bytes() const {
  return scratch_bytes + std::ranges::max_element(trips, {}, &Trip::counter_bytes)->counter_bytes();
}

double Sweep::microseconds() const {
  double total = 0;
  for (const Trip& trip : trips) total += trip.microseconds;
  return total * static_cast<double>(point_count(repeats));
}

std::int64_t Recipe::work_bytes() const {
  return holding_bytes + std::ranges::max_element(sweeps, {}, &Sweep::work_bytes)->work_bytes();
}

int Recipe::trips() const {
  int count = 0;
  for (const Sweep& sweep : sweeps) count = std::max(count, sweep.earlier_trips + static_cast<int>(sweep.trips.size()));
  return count;
}

int Recipe::cluster_blocks() const {
  int most = 1;
  for (const Sweep& sweep : sweeps) {
    for (const Trip& trip : sweep.trips) most = std::max(most, trip.first_shape().cluster.blocks);
  }
  return most;
}

double Recipe::microseconds() const {
  double total = 0;
  for (const Sweep& sweep : sweeps) total += sweep.microseconds();
  return total;
}

}  // namespace fusefft::planner
