// Each struct is taken apart by a structured binding, so that a new member cannot be forgotten.
#include "planner/trip_bytes.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>

namespace fusefft::planner {
namespace {

/// A port has padding between its members, which must not get into a key.
void visit_port(kernel::Port& port, auto& visit) {
  auto& [values, medium, domain, inner, last_use, twiddle, chirp, reach, strides, element_bytes, row_elements, share] =
      port;
  visit(values, medium, domain, inner, last_use, twiddle, chirp, reach, strides, element_bytes, row_elements, share);
}

void for_members(Job& job, auto& visit) {
  auto& [method, precision, axes, radices, lines, input, output, input_staging, output_staging, from, to,
         callback_shared_bytes, length, padded_length, chirped_inputs, position_stride, half_spectrum_stride,
         twiddle_period, fold_period, meeting, cluster, slab_lines] = job;
  visit(method, precision, axes, radices, lines, from, to, callback_shared_bytes, length, padded_length, chirped_inputs,
        position_stride, half_spectrum_stride, twiddle_period, fold_period, meeting, cluster, slab_lines);
  visit_port(input, visit);
  visit_port(output, visit);
}

void for_members(Pass& pass, auto& visit) { visit(pass.shape); }

void for_members(Trip& trip, auto& visit) {
  auto& [passes, work, microseconds, timetable] = trip;
  visit(passes, work, microseconds);
}

struct Writer {
  std::string bytes;

  void operator()(auto&... values) { (put(values), ...); }

  template <class Value>
  void put(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
    } else if constexpr (requires { value.size(); }) {
      const std::size_t size = value.size();
      put(size);
      for (auto& item : value) put(item);
    } else {
      for_members(value, *this);
    }
  }
};

struct Reader {
  std::string_view bytes;
  bool has_failed = false;

  void operator()(auto&... values) { (take(values), ...); }

  template <class Value>
  void take(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      has_failed = has_failed || bytes.size() < sizeof(value);
      if (has_failed) return;
      bytes.copy(reinterpret_cast<char*>(&value), sizeof(value));
      bytes.remove_prefix(sizeof(value));
    } else if constexpr (requires { value.size(); }) {
      std::size_t size = 0;
      take(size);
      while (value.size() < size && !has_failed) take(value.emplace_back());
    } else {
      for_members(value, *this);
    }
  }
};

std::string bytes_of(const auto&... values) {
  Writer writer;
  writer(values...);
  return std::move(writer.bytes);
}

}  // namespace

std::string key_of(const GpuModel& gpu) {
  const auto& [name, architecture, multiprocessors, shared_bytes_per_block, shared_bytes_per_multiprocessor,
               threads_per_multiprocessor, blocks_per_multiprocessor, double_slowdown, megahertz, gigabytes_per_second,
               l2_bytes, cluster_blocks, scratch_bytes, costs, jitter] = gpu;
  return bytes_of(architecture, multiprocessors, shared_bytes_per_block, shared_bytes_per_multiprocessor,
                  threads_per_multiprocessor, blocks_per_multiprocessor, double_slowdown, megahertz,
                  gigabytes_per_second, l2_bytes, cluster_blocks, scratch_bytes, costs, jitter);
}

std::string key_of(const Transform& transform) {
  const auto& [kind, precision, axes, batch, in_place, may_overwrite_input, least_work_area, input, output] = transform;
  return bytes_of(kind, precision, axes, batch, in_place, may_overwrite_input, least_work_area, input.storage,
                  output.storage);
}

std::string key_of(std::vector<Job> jobs) {
  Writer writer;
  writer(jobs);
  return std::move(writer.bytes);
}

std::string to_bytes(std::vector<Trip> trips) {
  Writer writer;
  writer(trips);
  return std::move(writer.bytes);
}

std::optional<std::vector<Trip>> trips_from_bytes(std::string_view bytes) {
  std::vector<Trip> trips;
  Reader reader{bytes};
  reader(trips);
  if (reader.has_failed || !reader.bytes.empty()) return std::nullopt;
  return trips;
}

}  // namespace fusefft::planner
