#include "gpu/tables.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "cpu/convolution_tables.hpp"
#include "cpu/unit_roots.hpp"
#include "planner/general.hpp"
#include "support/text.hpp"

namespace fusefft::gpu {
namespace {

using kernel::Complex;
using kernel::Digit;
using kernel::Shape;
using planner::Job;
using planner::Method;

std::span<const Digit> transformed_digits(const Shape& shape) {
  return std::span(shape.digits, shape.digit_count).subspan(1);
}

template <class Real>
std::vector<Complex<Real>> digit_twiddles(const Shape& shape) {
  std::vector<Complex<Real>> table;
  for (const Digit& digit : transformed_digits(shape)) {
    if (digit.signal_weight == 1) continue;
    const cpu::UnitRoots roots(digit.radix * digit.signal_weight);
    for (int bit = 0; bit < digit.twiddle_rows(); ++bit) {
      for (int later = 0; later < digit.signal_weight; ++later) table.push_back(roots.at<Real>(later << bit));
    }
  }
  return table;
}

template <class Real>
std::vector<Complex<Real>> all_roots(int length) {
  const cpu::UnitRoots roots(length);
  std::vector<Complex<Real>> table(length);
  for (int power = 0; power < length; ++power) table[power] = roots.at<Real>(power);
  return table;
}

std::vector<int> general_bin_slots(int length) {
  std::vector<int> slots{0};
  int block = length;
  for (const int radix : planner::general_radices(length)) {
    block /= radix;
    for (std::size_t earlier = 0, count = slots.size() * (radix - 1); earlier < count; ++earlier)
      slots.push_back(slots[earlier] + block);
  }
  std::ranges::transform(slots, slots.begin(), kernel::general_slot);
  return slots;
}

/// Each line of the pass reads one row.
template <class Real>
std::vector<Complex<Real>> bluestein_filter_by_rows(const Job& job) {
  return cpu::bluestein_filter<Real>(job.length, job.chirped_inputs, job.padded_length,
                                     job.padded_length / job.axes.front().length);
}

std::vector<int> rader_slots(const Shape& shape) {
  const int length = shape.lengths[0];
  const std::vector<std::int64_t> order = cpu::rader_order(length + 1);
  std::vector<int> slots(length + 1);
  slots[0] = shape.digits[1].radix * shape.digits[1].pitch;
  for (int index = 0; index < length; ++index) {
    for (const Digit& digit : transformed_digits(shape)) {
      slots[order[index]] += index / digit.signal_weight % digit.radix * digit.pitch;
    }
  }
  return slots;
}

std::string digits_key(const Shape& shape, int Digit::* detail) {
  std::string key;
  for (const Digit& digit : transformed_digits(shape)) {
    key += formatted(" {}/{}/{}", digit.radix, digit.extent(), digit.*detail);
  }
  return key;
}

}  // namespace

std::int64_t table_bytes(const planner::Recipe& recipe) {
  std::int64_t bytes = 0;
  std::set<std::pair<std::int64_t, std::int64_t>> convolutions;  // the sweeps over parts of a batch share one's tables
  for (const planner::Sweep& sweep : recipe.sweeps) {
    for (const planner::Trip& trip : sweep.trips) {
      for (const planner::Pass& pass : trip.passes) {
        const Job& job = pass.job;
        std::int64_t entries = 0;
        for (const Axis& axis : job.axes) entries += axis.length * (pass.is_general ? 2 : 1);
        if (job.method == Method::bluestein && convolutions.emplace(job.length, job.padded_length).second)
          entries += job.padded_length + job.length;
        if (job.method == Method::rader) entries += 2 * job.length;
        bytes += entries * complex_bytes(job.precision);
      }
    }
  }
  return bytes;
}

template <class Real>
std::vector<Table> TableStore::attach(const planner::Pass& pass, kernel::Arguments<Real>& arguments) {
  std::vector<Table> tables;
  const auto attach_one = [&]<class Entry>(const Entry*& pointer, const std::string& key, const auto& build) {
    tables.push_back(cache_.get(formatted("{} of {} bytes", key, sizeof(Entry)), [&] {
      const std::vector<Entry> entries = build();
      return entries.empty() ? nullptr : device_.upload(entries.data(), entries.size() * sizeof(Entry));
    }));
    pointer = static_cast<const Entry*>(tables.back().get());
  };
  const Job& job = pass.job;
  const Shape& shape = pass.shape;

  if (pass.is_general) {
    attach_one(arguments.twiddles, formatted("roots {}", shape.lengths[0]),
               [&] { return all_roots<Real>(shape.lengths[0]); });
    attach_one(arguments.slots, formatted("bins {}", shape.lengths[0]),
               [&] { return general_bin_slots(shape.lengths[0]); });
  } else {
    attach_one(arguments.twiddles, "twiddles" + digits_key(shape, &Digit::signal_weight),
               [&] { return digit_twiddles<Real>(shape); });
  }
  if (shape.input.chirp || shape.output.chirp) {
    attach_one(arguments.chirp, formatted("chirp {}", job.length), [&] { return cpu::chirp<Real>(job.length); });
  }
  if (job.method == Method::bluestein) {
    attach_one(arguments.filter,
               formatted("Bluestein {} {} {} {}", job.length, job.chirped_inputs, job.padded_length, shape.lengths[0]),
               [&] { return bluestein_filter_by_rows<Real>(job); });
  }
  if (job.method == Method::rader) {
    attach_one(arguments.filter, formatted("Rader {}", job.length),
               [&] { return cpu::rader_filter<Real>(job.length); });
    attach_one(arguments.slots, "slots" + digits_key(shape, &Digit::pitch), [&] { return rader_slots(shape); });
  }
  return tables;
}

template std::vector<Table> TableStore::attach(const planner::Pass&, kernel::Arguments<float>&);
template std::vector<Table> TableStore::attach(const planner::Pass&, kernel::Arguments<double>&);

}  // namespace fusefft::gpu
