#include "gpu/tables.hpp"

#include <set>
#include <span>

#include "cpu/convolution_tables.hpp"
#include "cpu/unit_roots.hpp"
#include "gpu/chirp_tables.hpp"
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
        for (const Axis& axis : job.axes) entries += axis.length;
        if (pass.is_general) entries += point_count(job.axes);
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
    tables.push_back(cache_.get(formatted("{} of {} bytes", key, sizeof(Entry)), build));
    pointer = static_cast<const Entry*>(tables.back().get());
  };
  const auto upload = [&](const auto& entries) {
    return entries.empty() ? nullptr : device_.upload(entries.data(), std::span(entries).size_bytes());
  };
  const Job& job = pass.job;
  const Shape& shape = pass.shape;
  const bool is_long = shape.part_of_long_axis;

  attach_one(arguments.twiddles, "twiddles" + digits_key(shape, &Digit::signal_weight),
             [&] { return upload(digit_twiddles<Real>(shape)); });
  if (shape.input.chirp || shape.output.chirp) {
    attach_one(arguments.chirp, formatted("chirp {} {}", job.length, is_long),
               [&] { return is_long ? build_chirp(job, device_) : upload(cpu::chirp<Real>(job.length)); });
  }
  if (job.method == Method::bluestein) {
    attach_one(
        arguments.filter,
        formatted("Bluestein {} {} {} {}", job.length, job.chirped_inputs, job.padded_length, shape.lengths[0]), [&] {
          return is_long ? build_bluestein_filter(job, device_, *this)
                         : upload(cpu::bluestein_filter<Real>(job.length, job.chirped_inputs, job.padded_length));
        });
  }
  if (job.method == Method::rader) {
    attach_one(arguments.filter, formatted("Rader {}", job.length),
               [&] { return upload(cpu::rader_filter<Real>(job.length)); });
  }
  if (job.method == Method::rader && !pass.is_general) {
    attach_one(arguments.slots, "slots" + digits_key(shape, &Digit::pitch), [&] { return upload(rader_slots(shape)); });
  }
  return tables;
}

std::shared_ptr<const GeneralSteps> TableStore::steps_of(const planner::Pass& pass) {
  return steps_.get(GeneralSteps::key_of(pass), [&] { return std::make_shared<GeneralSteps>(pass, device_); });
}

template std::vector<Table> TableStore::attach(const planner::Pass&, kernel::Arguments<float>&);
template std::vector<Table> TableStore::attach(const planner::Pass&, kernel::Arguments<double>&);

}  // namespace fusefft::gpu
