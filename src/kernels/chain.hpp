// Passes that meet in the L2 cache. The batch is cut into slabs of whole entries, and the launch into rounds. Each
// round has a few tiles of every pass, and each pass is some rounds behind the one before it: far enough that its slab
// is usually ready, and near enough that it is still in the cache.
//
// CUDA promises no order among blocks, so a block draws a ticket that says which tile is its own. It waits only for
// lower tickets. Their blocks have started, so the launch ends however few blocks the GPU has room for.
#pragma once

#include "kernels/pass.hpp"

namespace fusefft::kernel {

/// Returns when the tile may start. It has no lines if the ticket is a spare one.
template <class... Passes, class Real>
FUSEFFT_INLINE Assignment draw_assignment(const LaunchArguments<Real, sizeof...(Passes)>& launch) {
  constexpr int last = sizeof...(Passes) - 1;
  constexpr int tile_lines[] = {Passes::shape.lengths[line_axis]...};
  const Timetable& plan = launch.timetable;
  const auto tally = [&](unsigned slab, int pass) { return launch.counters + 1 + Index{slab} * (last + 1) + pass; };
  const auto wait_for = [&](unsigned slab, int pass) {
    wait_for_count(tally(slab, pass), plan.rounds_per_slab * plan.tiles_per_round[pass]);
  };

  unsigned tickets_per_round = 0;
  for (int pass = 0; pass <= last; ++pass) tickets_per_round += plan.tiles_per_round[pass];
  const unsigned ticket = draw_ticket(launch.counters);
  unsigned round = ticket / tickets_per_round;
  unsigned tile = ticket % tickets_per_round;
  int pass = 0;
  int lines = tile_lines[0];
  FUSEFFT_UNROLL
  for (int later = 1; later <= last; ++later) {
    if (pass + 1 < later || tile < plan.tiles_per_round[later - 1]) continue;
    tile -= plan.tiles_per_round[later - 1];
    round -= plan.lag;
    pass = later;
    lines = tile_lines[later];
  }
  const unsigned slab = round / plan.rounds_per_slab;
  if (static_cast<int>(round) < 0 || slab >= plan.slabs) return {};

  tile += round % plan.rounds_per_slab * plan.tiles_per_round[pass];
  const Index slab_start = slab * plan.lines_per_slab[pass];
  const Index first = slab_start + Index{tile} * lines;
  const Index end = slab + 1 == plan.slabs ? launch.passes[pass].line_count : slab_start + plan.lines_per_slab[pass];
  const bool is_awaited = pass < last || slab + plan.ring_slabs < plan.slabs;
  const Assignment drawn{.first_line = first,
                         .ring_shift = (Index{slab % plan.ring_slabs} - slab) * plan.slab_elements,
                         .tally = is_awaited ? tally(slab, pass) : nullptr,
                         .lines = first >= end ? 0 : static_cast<int>(end - first < lines ? end - first : lines),
                         .pass = pass};
  if (drawn.lines > 0 && pass > 0) wait_for(slab, pass - 1);
  if (drawn.lines > 0 && pass == 0 && slab >= plan.ring_slabs) wait_for(slab - plan.ring_slabs, last);
  return drawn;
}

template <class... Passes, class Real>
FUSEFFT_INLINE void run_chain(const LaunchArguments<Real, sizeof...(Passes)>& launch) {
  constexpr int threads = (Passes::shape.threads, ...);
  wait_for_previous_kernel();
  Assignment& assignment = block_variable<Assignment>();
  if (thread_index<threads>() == 0) assignment = draw_assignment<Passes...>(launch);
  synchronize_block();

  const int drawn = assignment.lines > 0 ? assignment.pass : -1;
  int pass = -1;
  static_cast<void>(((++pass == drawn && (run_steps<Passes>(launch.passes[pass]), true)) || ...));

  if (assignment.tally == nullptr) return;
  synchronize_block();
  if (thread_index<threads>() == 0) count_as_done(assignment.tally);
}

}  // namespace fusefft::kernel
