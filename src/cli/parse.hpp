// How transforms are spelled on the command line.
#pragma once

#include <charconv>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include <fusefft/problem.hpp>

namespace fusefft::cli {

inline const std::map<std::string, Kind> kinds_by_name{
    {"c2c", Kind::complex_to_complex}, {"r2c", Kind::real_to_complex}, {"c2r", Kind::complex_to_real}};
inline const std::map<std::string, Precision> precisions_by_name{{"f32", Precision::float32},
                                                                 {"f64", Precision::float64}};

/// Reads "384x384".
inline std::vector<std::int64_t> parse_lengths(const std::string& text) {
  std::vector<std::int64_t> lengths;
  const char* const end = text.data() + text.size();
  for (const char* next = text.data();; ++next) {
    const auto [stop, error] = std::from_chars(next, end, lengths.emplace_back());
    if (error != std::errc{} || (stop != end && *stop != 'x' && *stop != 'X')) {
      throw std::runtime_error("cannot read \"" + text +
                               "\" as lengths. Write whole numbers joined by x, as in 384x384.");
    }
    if (stop == end) return lengths;
    next = stop;
  }
}

}  // namespace fusefft::cli
