#include "emulator/grid.hpp"

#include <array>
#include <deque>
#include <list>
#include <stdexcept>
#include <vector>

#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>

namespace fusefft::emulator {
namespace {

using boost::context::fiber;

thread_local Thread* running = nullptr;

struct Block {
  std::vector<unsigned char> shared_memory;
  alignas(16) std::array<unsigned char, block_variable_bytes> variable = {};
  unsigned arrivals = 0;
};

class Cluster {
 public:
  Cluster(const Grid& grid, unsigned number, bool backwards, const std::function<void()>& kernel)
      : threads_per_block_(grid.threads), blocks_(grid.cluster_blocks) {
    const unsigned count = grid.cluster_blocks * grid.threads;
    for (Block& block : blocks_) block.shared_memory.assign(grid.shared_bytes, 0xff);  // NaN
    for (unsigned turn = 0; turn < count; ++turn) {
      const unsigned place = backwards ? count - 1 - turn : turn;
      Fiber& thread = threads_.emplace_back(*this, blocks_[place / grid.threads], kernel);
      thread.index = place % grid.threads;
      thread.block = number * grid.cluster_blocks + place / grid.threads;
    }
    unfinished_ = count;
  }

  bool is_finished() const { return unfinished_ == 0; }

  /// Takes every thread to its next wait. False if none could move.
  bool advance() {
    bool moved = false;
    for (Fiber& thread : threads_) moved = thread.resume() || moved;
    return moved;
  }

 private:
  class Fiber final : public Thread {
   public:
    Fiber(Cluster& cluster, Block& own, const std::function<void()>& kernel) : cluster_(cluster), block_(own) {
      thread_local boost::context::pooled_fixedsize_stack stacks(std::size_t{64} << 10);
      shared_memory = own.shared_memory.data();
      block_variable = own.variable.data();
      other_side_ = fiber(std::allocator_arg, stacks, [this, &kernel](fiber&& caller) {
        scheduler_ = std::move(caller);
        kernel();
        --cluster_.unfinished_;
        return std::move(scheduler_);
      });
    }

    bool resume() {
      if (!other_side_ || (awaited_ != nullptr && *awaited_ < needed_)) return false;
      running = this;
      other_side_ = std::move(other_side_).resume();
      return true;
    }

    void synchronize_block() override {
      ++block_.arrivals;
      wait_for_count(&block_.arrivals, ++block_barriers_ * cluster_.threads_per_block_);
    }
    void arrive_at_cluster() override { ++cluster_.arrivals_; }
    void wait_for_cluster() override {
      wait_for_count(&cluster_.arrivals_, ++cluster_barriers_ * static_cast<unsigned>(cluster_.threads_.size()));
    }
    void wait_for_count(const unsigned* counter, unsigned count) override {
      awaited_ = counter;
      needed_ = count;
      scheduler_ = std::move(scheduler_).resume();
    }
    void* shared_memory_of(unsigned rank) override { return cluster_.blocks_.at(rank).shared_memory.data(); }

   private:
    Cluster& cluster_;
    Block& block_;
    unsigned block_barriers_ = 0;
    unsigned cluster_barriers_ = 0;
    const unsigned* awaited_ = nullptr;
    unsigned needed_ = 0;
    fiber scheduler_;
    fiber other_side_;
  };

  unsigned threads_per_block_;
  unsigned arrivals_ = 0;
  unsigned unfinished_ = 0;
  std::vector<Block> blocks_;
  std::deque<Fiber> threads_;
};

}  // namespace

void run_grid(const Grid& grid, const std::function<void()>& kernel) {
  thread_local unsigned launches = 0;
  const bool backwards = ++launches % 2 == 0;
  const std::size_t room_to_wait = backwards ? 64 : 3;
  const std::size_t room = grid.blocks_wait ? room_to_wait : 1;
  const unsigned clusters = grid.blocks / grid.cluster_blocks;
  std::list<Cluster> resident;
  for (unsigned started = 0; started < clusters || !resident.empty();) {
    for (; started < clusters && resident.size() < room; ++started) {
      const unsigned number = backwards ? clusters - 1 - started : started;
      resident.emplace_front(grid, number, backwards == (started % 2 == 0), kernel).advance();
    }
    bool moved = false;
    for (auto cluster = resident.begin(); cluster != resident.end() && !moved; ++cluster) {
      moved = cluster->is_finished() || cluster->advance();
    }
    if (!moved) throw std::logic_error("every thread that is left waits for another");
    resident.remove_if([](const Cluster& cluster) { return cluster.is_finished(); });
  }
}

Thread* running_thread() { return running; }

}  // namespace fusefft::emulator
