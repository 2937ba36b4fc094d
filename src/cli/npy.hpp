// NumPy's .npy format, versions 1 to 3.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace fusefft::cli {

using Shape = std::vector<std::int64_t>;

/// The strides, in elements, of a packed array.
Shape strides_of(const Shape& shape, bool fortran_order = false);

class NpyFile {
 public:
  /// @throws std::runtime_error  Unless it is a whole .npy file of numbers.
  explicit NpyFile(const std::filesystem::path& path);

  const Shape& shape() const { return shape_; }
  Shape strides() const { return strides_of(shape_, fortran_order_); }
  bool is_complex() const { return kind_ == 'c'; }
  /// True for the types that NumPy transforms in single precision.
  bool is_single() const { return (kind_ == 'f' || kind_ == 'c') && number_bytes_ <= 4; }

  /// The elements in the file's order, each as one real or, if `as_complex`, as two.
  template <class Real>
  std::vector<Real> values(bool as_complex) const;

 private:
  void parse_header(const std::string& header);
  void find_data();

  std::string contents_;
  std::size_t data_start_ = 0;
  std::size_t number_count_ = 0;  ///< A complex element is two numbers.
  Shape shape_;
  bool fortran_order_ = false;
  char kind_ = 'f';
  std::size_t number_bytes_ = 0;
  bool swapped_ = false;
};

/// A row-major array, of pairs if `complex`.
template <class Real>
void write_npy(const std::filesystem::path& path, const Shape& shape, bool complex, std::span<const Real> values);

}  // namespace fusefft::cli
