// NumPy's .npy format, versions 1 to 3.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <fusefft/stages.hpp>

#include "support/integers.hpp"

namespace fusefft::cli {

/// The strides, in elements, of a packed array.
Shape strides_of(const Shape& shape, bool fortran_order = false);

class NpyFile {
 public:
  /// @throws std::runtime_error  Unless it is a .npy file of numbers.
  explicit NpyFile(const std::filesystem::path& path);

  const Shape& shape() const { return shape_; }
  Shape strides() const { return strides_of(shape_, fortran_order_); }
  bool is_complex() const { return kind_ == 'c'; }
  /// True for the types that NumPy transforms in single precision.
  bool is_single() const { return (kind_ == 'f' || kind_ == 'c') && number_bytes_ <= 4; }

  /// Elements in the file's order, each as one real or, if `as_complex`, as two.
  template <class Real>
  std::vector<Real> values(std::int64_t first, std::int64_t count, bool as_complex);

  /// The same for a range along the first axis, in row-major order.
  template <class Real>
  std::vector<Real> rows(std::int64_t first, std::int64_t count, bool as_complex);

 private:
  std::string take(std::size_t bytes);
  void read_header();
  void parse_header(const std::string& header);
  void check_data() const;

  std::filesystem::path path_;
  std::ifstream file_;
  std::size_t position_ = 0;
  std::size_t data_start_ = 0;
  Shape shape_;
  bool fortran_order_ = false;
  char kind_ = 'f';
  std::size_t number_bytes_ = 0;  ///< A complex element is two numbers.
  bool swapped_ = false;
};

/// Takes the next reals of an array.
template <class Real>
using Sink = std::function<void(std::span<const Real>)>;

/// A row-major array, of pairs if `complex`, that `produce` gives a piece at a time.
template <class Real>
void write_npy(const std::filesystem::path& path, const Shape& shape, bool complex,
               const std::function<void(const Sink<Real>&)>& produce);

}  // namespace fusefft::cli
