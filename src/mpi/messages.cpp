#include "mpi/messages.hpp"

#include <algorithm>
#include <utility>

namespace fusefft::mpi {

std::vector<Block> pieces_of(const Block& block, std::int64_t longest) {
  // Whole planes go together if they fit, or else whole rows, or else parts of a run.
  const bool runs_go_alone = block.run_bytes >= std::min(long_run, longest);
  std::array<Axis, 3> axes{Axis{block.run_bytes, 1, 1}, block.loops[0], block.loops[1]};
  std::size_t cut = runs_go_alone ? 0 : 1;
  if (!runs_go_alone && block.run_bytes * axes[1].length <= longest) cut = 2;
  const Axis whole = axes.at(cut);
  const std::int64_t step = longest / point_count(std::span(axes).first(cut));
  const std::vector<Axis> outer(axes.begin() + static_cast<std::ptrdiff_t>(cut) + 1, axes.end());
  std::fill(axes.begin() + static_cast<std::ptrdiff_t>(cut) + 1, axes.end(), Axis{});
  std::vector<Block> pieces;
  const auto cut_up = [&](std::int64_t from, std::int64_t to) {
    for (std::int64_t first = 0; first < whole.length; first += step) {
      axes.at(cut).length = std::min(step, whole.length - first);
      pieces.push_back(
          {from + first * whole.input_stride, to + first * whole.output_stride, axes[0].length, {axes[1], axes[2]}});
    }
  };
  for_each_offset(outer, cut_up, block.from_offset, block.to_offset);
  return pieces;
}

Block packed_on(Side side, Block block, std::int64_t offset) {
  (side == Side::input ? block.from_offset : block.to_offset) = offset;
  std::int64_t stride = block.run_bytes;
  for (Axis& loop : block.loops) {
    (side == Side::input ? loop.input_stride : loop.output_stride) = stride;
    stride *= loop.length;
  }
  return block;
}

void post(Side side, std::byte* address, const std::vector<Block>& pieces, int peer, const Communicator& communicator,
          std::vector<MPI_Request>& requests) {
  for (const Block& piece : pieces) {
    MPI_Datatype type = MPI_BYTE;
    auto count = static_cast<int>(piece.run_bytes);
    for (const Axis& loop : piece.loops) {
      if (loop.length == 1 || (type == MPI_BYTE && stride_of(loop, side) == count)) {
        count *= static_cast<int>(loop.length);
        continue;
      }
      MPI_Datatype inner = type;
      check(MPI_Type_create_hvector(static_cast<int>(loop.length), std::exchange(count, 1), stride_of(loop, side),
                                    inner, &type),
            "describe a message");
      if (inner != MPI_BYTE) MPI_Type_free(&inner);
    }
    if (type != MPI_BYTE) check(MPI_Type_commit(&type), "describe a message");
    // Messages between two ranks keep their order, so they need no tags.
    MPI_Request* request = &requests.emplace_back(MPI_REQUEST_NULL);
    check(side == Side::input
              ? MPI_Isend(address + piece.from_offset, count, type, peer, 0, communicator.handle(), request)
              : MPI_Irecv(address + piece.to_offset, count, type, peer, 0, communicator.handle(), request),
          "exchange data with another rank");
    if (type != MPI_BYTE) MPI_Type_free(&type);
  }
}

}  // namespace fusefft::mpi
