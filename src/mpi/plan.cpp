#include <fusefft/mpi.hpp>

#include <bit>

#include "api/backends.hpp"
#include "cpu/host_queue.hpp"
#include "cuda/cuda_backend.hpp"
#include "mpi/awareness.hpp"
#include "mpi/rank.hpp"
#include "support/fail.hpp"
#include "support/integers.hpp"

namespace fusefft::mpi {
namespace {

using distributed::Arrangement;

void check_grid(const Grid& grid, const Communicator& communicator) {
  Shape numbers{std::ssize(grid.lengths), static_cast<std::int64_t>(grid.is_real),
                static_cast<std::int64_t>(grid.precision), grid.columns, static_cast<std::int64_t>(grid.transposed)};
  for (std::size_t axis = 0; axis < 3; ++axis) numbers.push_back(axis < grid.lengths.size() ? grid.lengths[axis] : 0);
  const auto refuse = [](std::string_view reason) {
    fail(ErrorCode::invalid_argument, "cannot plan a grid over ranks: {}", reason);
  };
  if (!communicator.agrees_on(numbers)) refuse("they disagree about it. Give each the same Grid.");
  if (grid.lengths.size() != 2 && grid.lengths.size() != 3) refuse("it must have two or three axes.");
  Problem::packed(Kind::complex_to_complex, grid.precision, grid.lengths);  // refuses lengths past the limits
  if (grid.columns < 1 || communicator.size() % grid.columns != 0) {
    refuse(formatted("{} ranks do not make {} columns. Choose a divisor.", communicator.size(), grid.columns));
  }
  if (grid.columns > 1 && grid.lengths.size() == 2) refuse("pencils need three axes. Leave the columns at 1.");
}

}  // namespace

struct Plan::State {
  explicit State(MPI_Comm original) : communicator(original) {}

  Communicator communicator;
  std::shared_ptr<Backend> backend;
  Device device = Device::cpu;
  std::unique_ptr<Rank> forward;
  std::unique_ptr<Rank> inverse;
  Box signal_box;
  Box spectrum_box;
  std::size_t data_bytes = 0;
  std::size_t held_bytes = 0;
  std::shared_ptr<void> work_area;
  Equipment equipment;

  void prepare(const Grid& grid, RankOptions options) {
    options.device = device = resolve(options.device);
    options.beside = nullptr;
    backend = backend_for(device);
    const Arrangement spectrum = grid.transposed ? Arrangement::transposed : Arrangement::natural;
    const auto rank_for = [&](Kind real_kind, Arrangement from, Arrangement to) {
      const Kind kind = grid.is_real ? real_kind : Kind::complex_to_complex;
      return std::make_unique<Rank>(schedule_for_grid(kind, grid.precision, grid.lengths,
                                                      communicator.size() / grid.columns, grid.columns, from, to),
                                    communicator, options);
    };
    const Rank& there = *(forward = rank_for(Kind::real_to_complex, Arrangement::natural, spectrum));
    const Rank& back = *(inverse = rank_for(Kind::complex_to_real, spectrum, Arrangement::natural));

    const distributed::Decomposition& decomposition = there.work().schedule().decomposition;
    spectrum_box = decomposition.box(cut_of(spectrum, decomposition), communicator.rank());
    signal_box = decomposition.box(cut_of(Arrangement::natural, decomposition), communicator.rank());
    signal_box.end.back() = grid.lengths.back();
    data_bytes = std::max(there.work().data_bytes(), back.work().data_bytes());

    const std::size_t work_bytes = std::max(there.work().work_bytes(), back.work().work_bytes());
    if (work_bytes > 0) work_area = backend->allocate(work_bytes);
    const auto make_queue = [&]() -> std::unique_ptr<Queue> {
      if (device == Device::cuda) return cuda::current_queue();
      return std::make_unique<cpu::HostQueue>();
    };
    equipment.computing = make_queue();
    equipment.copying = make_queue();
    make_post_room(options.through_host || (device == Device::cuda && !is_aware_of_cuda()));
    held_bytes = work_bytes + 2 * equipment.turn_bytes + there.work().table_bytes() + back.work().table_bytes();
  }

  /// On the GPU it needs one only for scattered messages, of which MPI would copy each run with a call of its own.
  void make_post_room(bool on_host) {
    const bool is_scattered = forward->has_scattered_messages() || inverse->has_scattered_messages();
    if (!on_host && (device == Device::cpu || !is_scattered)) return;
    equipment.turn_bytes = std::max(forward->turn_bytes(), inverse->turn_bytes());
    if (const std::size_t bytes = 2 * equipment.turn_bytes; bytes > 0)
      equipment.post_room = on_host ? equipment.copying->allocate_on_host(bytes) : backend->allocate(bytes);
  }

  void run(const Rank& rank, void* data, Direction direction, const Execution& execution) {
    const double factor = execution.scale.factor(static_cast<double>(product(rank.work().schedule().lengths)));
    if (!communicator.agrees_on({static_cast<std::int64_t>(direction), std::bit_cast<std::int64_t>(factor)})) {
      fail(ErrorCode::invalid_argument,
           "cannot transform a grid: the ranks disagree about the direction or the scale.");
    }
    communicator.together([&] {
      if (data_bytes > 0 && (data == nullptr || !backend->can_reach(data, nullptr))) {
        fail(ErrorCode::invalid_argument, "cannot transform a grid: the data at {} is not memory that {} can reach.",
             data, backend->name());
      }
      equipment.computing->follow(execution.stream);
    });
    const distributed::Arrays arrays{static_cast<std::byte*>(data), static_cast<std::byte*>(work_area.get())};
    equipment.computing->select_for(
        [&] { communicator.share(rank.run(equipment, arrays, direction, execution.scale)); });
  }
};

Plan::Plan(const Grid& grid, MPI_Comm communicator, const RankOptions& options)
    : state_(std::make_unique<State>(communicator)) {
  check_grid(grid, state_->communicator);
  state_->communicator.together([&] { state_->prepare(grid, options); });
}

Plan::Plan(Plan&&) noexcept = default;
Plan& Plan::operator=(Plan&&) noexcept = default;
Plan::~Plan() = default;

void Plan::forward(void* data, const Execution& execution) {
  state_->run(*state_->forward, data, Direction::forward, execution);
}
void Plan::inverse(void* data, const Execution& execution) {
  state_->run(*state_->inverse, data, Direction::inverse, execution);
}

const Box& Plan::signal_box() const { return state_->signal_box; }
const Box& Plan::spectrum_box() const { return state_->spectrum_box; }
std::size_t Plan::data_bytes() const { return state_->data_bytes; }
std::size_t Plan::held_bytes() const { return state_->held_bytes; }
std::size_t Plan::sent_bytes() const { return state_->equipment.sent_bytes; }
Device Plan::device() const { return state_->device; }

}  // namespace fusefft::mpi
