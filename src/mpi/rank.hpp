// One rank's way through a schedule. While it transforms a chunk, the one before is on its way.
#pragma once

#include <array>
#include <exception>
#include <memory>

#include "distributed/local_work.hpp"
#include "mpi/communicator.hpp"

namespace fusefft::mpi {

/// What the two directions of a plan share.
struct Equipment {
  std::unique_ptr<Queue> computing;
  std::unique_ptr<Queue> copying;
  /// If set, all messages are packed in this memory, in which two chunks take turns.
  std::shared_ptr<void> post_room;
  std::size_t turn_bytes = 0;
  std::size_t sent_bytes = 0;
};

class Rank {
 public:
  Rank(distributed::Schedule schedule, const Communicator& communicator, const Options& options);

  const distributed::LocalWork& work() const { return work_; }
  /// What one turn in the post room has to hold.
  std::size_t turn_bytes() const;
  /// True if some message is made of several runs.
  bool has_scattered_messages() const;

  /// If its own work fails it goes on sending and receiving, so that no rank is left waiting, and returns the error.
  std::exception_ptr run(Equipment& equipment, const distributed::Arrays& arrays, Direction direction,
                         Scale scale) const;

 private:
  struct Delivery {
    std::vector<distributed::Parcel> outgoing;  ///< With the one to itself.
    std::vector<distributed::Parcel> incoming;

    /// Those that MPI carries, either way.
    std::vector<Block> travelling() const;
  };
  class Run;

  const Communicator& communicator_;
  distributed::LocalWork work_;
  std::vector<std::vector<Delivery>> deliveries_;  ///< For each stage and chunk.
};

}  // namespace fusefft::mpi
