#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include <fusefft/problem.hpp>

namespace fusefft::cli {

/// One row of a shapes file.
struct ShapeRow {
  std::string group;
  std::string kind_name;       ///< c2c, r2c or c2r
  std::string precision_name;  ///< f16, f32 or f64
  std::string dimensions;      ///< As 64x64.
  std::int64_t batch = 1;
  std::string layout_name;  ///< packed, or columns for a batch that is the innermost axis

  Kind kind = Kind::complex_to_complex;
  std::vector<std::int64_t> lengths = {};

  bool in_columns() const { return layout_name == "columns"; }
  bool is_half() const { return precision_name == "f16"; }
  int real_bytes() const;
  /// Of the arithmetic.
  Precision precision() const;
  Problem problem() const;
  /// The six fields, separated by tabs.
  std::string text() const;
  std::int64_t input_reals() const;
  std::int64_t output_reals() const;
};

/// Reads rows of label, kind, precision, dimensions, batch and layout, separated by tabs or spaces. The label may have
/// any number of words. Blank lines, lines that start with # and a header are skipped, and further columns ignored.
/// @throws std::runtime_error  Naming the line that is wrong.
std::vector<ShapeRow> read_shapes(const std::filesystem::path& path);

}  // namespace fusefft::cli
