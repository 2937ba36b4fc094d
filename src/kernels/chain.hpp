// Passes that meet in the L2 cache. The batch is cut into slabs of whole entries, and the launch into rounds. Each
// round has a few tiles of every pass, and each pass is some rounds behind the one before it: far enough that its slab
// is usually ready, and near enough that it is still in the cache.
//
// CUDA promises no order among blocks, so a block draws a ticket that says which tile is its own. It waits only for
// lower tickets. Their blocks have started, so the launch ends however few blocks the GPU has room for.
#pragma once

#include "kernels/pass.hpp"

namespace fusefft::kernel {

/// Returns when tile `tile` of a round of pass `Number` may start. It has no lines if the ticket is a spare one.
template <Timetable Plan, int Number, class Pass, class OfPass, int Passes>
FUSEFFT_INLINE Assignment await_tile(const LaunchArguments<OfPass, Passes>& launch, unsigned round, unsigned tile) {
  constexpr int last = Passes - 1;
  constexpr int lines = Pass::shape.lengths[line_axis];
  constexpr Index slab_lines = Plan.lines_per_slab[Number];
  constexpr unsigned round_tiles = Plan.tiles_per_round[Number];
  const auto tally = [&](unsigned slab, int pass) { return launch.counters + 1 + slab * Passes + pass; };

  if (round < Number * Plan.lag) return {};
  round -= Number * Plan.lag;
  const unsigned slab = round / Plan.rounds_per_slab;
  const Index left = launch.passes[Number].line_count - slab * slab_lines;
  if (left <= 0) return {};

  const Index first = Index{round % Plan.rounds_per_slab * round_tiles + tile} * lines;
  const Index found = (left < slab_lines ? left : slab_lines) - first;
  Assignment drawn{.first_line = slab * slab_lines + first,
                   .tally = Number < last || Plan.ring_slabs > 0 ? tally(slab, Number) : nullptr,
                   .lines = found < lines ? static_cast<int>(found) : lines,
                   .pass = Number};
  if (found <= 0) return drawn;

  constexpr unsigned awaited_tiles = Plan.rounds_per_slab * Plan.tiles_per_round[(Number + last) % Passes];
  if constexpr (Plan.ring_slabs > 0) {
    drawn.ring_shift = -Index{slab - slab % Plan.ring_slabs} * Plan.slab_elements;
    if (Number == 0 && slab >= Plan.ring_slabs) wait_for_count(tally(slab - Plan.ring_slabs, last), awaited_tiles);
  }
  if constexpr (Number > 0) wait_for_count(tally(slab, Number - 1), awaited_tiles);
  return drawn;
}

template <Timetable Plan, int Number, class Pass, class... Later, class Launch>
FUSEFFT_INLINE Assignment assign(const Launch& launch, unsigned round, unsigned tile) {
  constexpr unsigned round_tiles = Plan.tiles_per_round[Number];
  if constexpr (sizeof...(Later) > 0) {
    if (tile >= round_tiles) return assign<Plan, Number + 1, Later...>(launch, round, tile - round_tiles);
  }
  return await_tile<Plan, Number, Pass>(launch, round, tile);
}

template <int Number, class Pass, class... Later, class Launch>
FUSEFFT_INLINE void run_assigned(const Launch& launch, int pass) {
  if constexpr (sizeof...(Later) > 0) {
    if (pass > Number) return run_assigned<Number + 1, Later...>(launch, pass);
  }
  run_steps<Pass>(launch.passes[Number]);
}

template <Timetable Plan, class First, class... Later, class Launch>
FUSEFFT_INLINE void run_chain(const Launch& launch) {
  constexpr int threads = First::shape.threads;
  constexpr unsigned tickets = Plan.tickets_per_round();
  wait_for_previous_kernel();
  auto& assignment = block_variable<Assignment>();
  if (thread_index<threads>() == 0) {
    const unsigned ticket = draw_ticket(launch.counters);
    assignment = assign<Plan, 0, First, Later...>(launch, ticket / tickets, ticket % tickets);
  }
  synchronize_block();
  if (assignment.lines > 0) run_assigned<0, First, Later...>(launch, assignment.pass);
  if (assignment.tally == nullptr) return;
  synchronize_block();
  if (thread_index<threads>() == 0) count_as_done(assignment.tally);
}

}  // namespace fusefft::kernel
