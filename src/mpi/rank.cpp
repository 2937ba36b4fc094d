#include "mpi/rank.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "mpi/messages.hpp"

namespace fusefft::mpi {

using distributed::Parcel;
using distributed::Stage;

class Rank::Run {
 public:
  Run(const Rank& rank, Equipment& equipment, const distributed::Arrays& arrays)
      : rank_(rank), equipment_(equipment), arrays_(arrays) {}

  std::exception_ptr all_stages(Direction direction, Scale scale) {
    for (stage_ = 0; stage_ < stages().size(); ++stage_) {
      const Stage& stage = stages()[stage_];
      const auto compute = [&](int chunk) {
        attempt(
            [&] { rank_.work_.transform(stage_, chunk, arrays_, direction, {scale, equipment_.computing->stream()}); });
      };
      const int lead = stage.overlaps ? 1 : stage.chunks;
      for (int chunk = 0; chunk < lead; ++chunk) compute(chunk);
      for (int chunk = 0; chunk < stage.chunks && stage_ + 1 < stages().size(); ++chunk) {
        start(chunk);
        // The next chunk takes the turn in the ring that the last one had.
        if (chunk > 0) finish(chunk - 1);
        if (chunk + lead < stage.chunks) compute(chunk + lead);
        if (chunk + 1 == stage.chunks) finish(chunk);
      }
      // Even after an error, so that nothing writes to the caller's array once it is thrown.
      for (Queue* queue : {equipment_.copying.get(), equipment_.computing.get()})
        keep_first_error([&] { queue->finish(); });
    }
    return error_;
  }

 private:
  const std::vector<Stage>& stages() const { return rank_.work_.schedule().stages; }
  std::byte* target() const { return rank_.work_.address_of(stages()[stage_ + 1].source, 0, arrays_); }
  std::byte* turn_of(int chunk) const {
    return static_cast<std::byte*>(equipment_.post_room.get()) + chunk % 2 * equipment_.turn_bytes;
  }

  void keep_first_error(const std::function<void()>& work) {
    try {
      work();
    } catch (const std::exception&) {
      if (!error_) error_ = std::current_exception();
    }
  }

  void attempt(const std::function<void()>& work) {
    if (!error_) keep_first_error(work);
  }

  /// Both ends cut a parcel into the same pieces, whichever of them goes through its post room.
  void post_parcel(Side side, std::byte* array, const Parcel& parcel, int chunk, std::int64_t& offset) {
    std::vector<Block> pieces = pieces_of(parcel.block);
    if (equipment_.post_room != nullptr) {
      for (Block& piece : pieces) piece = packed_on(side, piece, std::exchange(offset, offset + piece.bytes()));
      array = turn_of(chunk);
    }
    post(side, array, pieces, side == Side::input ? parcel.receiver : parcel.sender, rank_.communicator_,
         requests_.at(chunk % 2));
  }

  void start(int chunk) {
    const auto& [outgoing, incoming] = rank_.deliveries_[stage_][chunk];
    std::byte* source = rank_.work_.address_of(stages()[stage_].result, chunk, arrays_);
    Queue& copying = *equipment_.copying;
    std::int64_t offset = 0;
    for (const Parcel& parcel : incoming) offset += parcel.block.bytes();
    attempt([&] {
      copying.follow(equipment_.computing->stream());
      std::int64_t end = offset;
      for (const auto& [sender, receiver, block] : outgoing) {
        if (receiver == sender) {
          copying.copy(target(), source, block);
        } else if (equipment_.post_room != nullptr) {
          copying.copy(turn_of(chunk), source, packed_on(Side::output, block, std::exchange(end, end + block.bytes())));
        }
      }
      copying.finish();  // MPI knows nothing of streams
    });
    offset = 0;
    for (const Parcel& parcel : incoming) post_parcel(Side::output, target(), parcel, chunk, offset);
    for (const Parcel& parcel : outgoing) {
      if (parcel.receiver == parcel.sender) continue;
      post_parcel(Side::input, source, parcel, chunk, offset);
      equipment_.sent_bytes += parcel.block.bytes();
    }
  }

  void finish(int chunk) {
    std::vector<MPI_Request>& requests = requests_.at(chunk % 2);
    check(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE),
          "exchange data with other ranks");
    requests.clear();
    if (equipment_.post_room == nullptr) return;
    attempt([&] {
      std::int64_t offset = 0;
      for (const Parcel& parcel : rank_.deliveries_[stage_][chunk].incoming) {
        equipment_.copying->copy(
            target(), turn_of(chunk),
            packed_on(Side::input, parcel.block, std::exchange(offset, offset + parcel.block.bytes())));
      }
    });
  }

  const Rank& rank_;
  Equipment& equipment_;
  const distributed::Arrays& arrays_;
  std::size_t stage_ = 0;
  std::array<std::vector<MPI_Request>, 2> requests_;
  std::exception_ptr error_;
};

Rank::Rank(distributed::Schedule schedule, const Communicator& communicator, const Options& options)
    : communicator_(communicator), work_(std::move(schedule), communicator.rank(), options) {
  const distributed::Schedule& whole = work_.schedule();
  deliveries_.resize(whole.stages.size() - 1);
  for (std::size_t stage = 0; stage < deliveries_.size(); ++stage) {
    for (int chunk = 0; chunk < whole.stages[stage].chunks; ++chunk) {
      Delivery delivery{whole.parcels_from(stage, communicator.rank(), chunk),
                        whole.parcels_to(stage, communicator.rank(), chunk)};
      std::erase_if(delivery.incoming, [](const Parcel& parcel) { return parcel.sender == parcel.receiver; });
      deliveries_[stage].push_back(std::move(delivery));
    }
  }
}

std::vector<Block> Rank::Delivery::travelling() const {
  std::vector<Block> blocks;
  for (const std::vector<Parcel>* parcels : {&outgoing, &incoming}) {
    for (const Parcel& parcel : *parcels) {
      if (parcel.sender != parcel.receiver) blocks.push_back(parcel.block);
    }
  }
  return blocks;
}

std::size_t Rank::turn_bytes() const {
  std::size_t most = 0;
  for (const Delivery& delivery : std::views::join(deliveries_)) {
    std::size_t bytes = 0;
    for (const Block& block : delivery.travelling()) bytes += block.bytes();
    most = std::max(most, bytes);
  }
  return most;
}

bool Rank::has_scattered_messages() const {
  const auto is_scattered = [](const Block& block) { return block.run_bytes < std::min(long_run, block.bytes()); };
  return std::ranges::any_of(std::views::join(deliveries_), [&](const Delivery& delivery) {
    return std::ranges::any_of(delivery.travelling(), is_scattered);
  });
}

std::exception_ptr Rank::run(Equipment& equipment, const distributed::Arrays& arrays, Direction direction,
                             Scale scale) const {
  return Run(*this, equipment, arrays).all_stages(direction, scale);
}

}  // namespace fusefft::mpi
