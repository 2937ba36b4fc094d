#include "cli/npy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <regex>
#include <sstream>

#include <fmt/ranges.h>

#include "cli/files.hpp"

namespace fusefft::cli {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr bool little_endian = std::endian::native == std::endian::little;

/// Far more than a header of 64 axes takes.
constexpr std::size_t longest_header = 10000;

/// Calls `visit` with a value of the C++ type that NumPy's kind and size stand for. False if there is none.
template <class Visitor>
bool with_number_type(char kind, std::size_t bytes, const Visitor& visit) {
  const auto among = [&](auto... numbers) { return ((sizeof(numbers) == bytes && (visit(numbers), true)) || ...); };
  if (kind == 'i') return among(std::int8_t{}, std::int16_t{}, std::int32_t{}, std::int64_t{});
  if (kind == 'u' || kind == 'b') return among(std::uint8_t{}, std::uint16_t{}, std::uint32_t{}, std::uint64_t{});
  return (kind == 'f' || kind == 'c') && among(_Float16{}, 0.0F, 0.0, 0.0L);
}

template <class Number>
Number number_at(const char* bytes, bool swapped) {
  std::array<char, sizeof(Number)> copy{};
  std::copy_n(bytes, copy.size(), copy.begin());
  if (swapped) std::ranges::reverse(copy);
  return std::bit_cast<Number>(copy);
}

/// The text of one value in the header, which is a Python dictionary.
std::string field(const std::string& header, std::string_view key, std::string_view pattern) {
  std::smatch match;
  if (!std::regex_search(header, match, std::regex(fmt::format(R"(['"]{}['"]\s*:\s*{})", key, pattern)))) {
    stop("its header has no readable {}. Save it again with numpy.save.", key);
  }
  return match[1];
}

}  // namespace

Shape strides_of(const Shape& shape, bool fortran_order) {
  Shape strides(shape.size());
  std::int64_t stride = 1;
  for (std::size_t step = 0; step < shape.size(); ++step) {
    const std::size_t axis = fortran_order ? step : shape.size() - 1 - step;
    strides[axis] = stride;
    stride *= std::max<std::int64_t>(shape[axis], 1);
  }
  return strides;
}

NpyFile::NpyFile(const std::filesystem::path& path) : contents_(read_file(path)) {
  try {
    if (contents_.starts_with("PK")) stop("it is a zip archive, such as an .npz. Save one array with numpy.save.");
    if (!contents_.starts_with(magic)) stop("it is not a .npy file. Save the array with numpy.save.");
    constexpr std::size_t longest_preamble = 12;
    if (contents_.size() < longest_preamble) stop("it is truncated in its header. Copy or save it again.");
    const int version = static_cast<unsigned char>(contents_[magic.size()]);
    if (version < 1 || version > 3) stop("it has format version {}, and only 1 to 3 are known.", version);
    const char* size = &contents_[magic.size() + 2];
    const std::size_t header_start = version == 1 ? longest_preamble - 2 : longest_preamble;
    const std::size_t header_bytes =
        version == 1 ? number_at<std::uint16_t>(size, !little_endian) : number_at<std::uint32_t>(size, !little_endian);
    data_start_ = header_start + header_bytes;
    if (contents_.size() < data_start_) stop("it is truncated in its header. Copy or save it again.");
    parse_header(contents_.substr(header_start, std::min(header_bytes, longest_header)));
    find_data();
  } catch (const std::runtime_error& error) {
    stop("cannot read {}: {}", path.string(), error.what());
  }
}

void NpyFile::parse_header(const std::string& header) {
  const std::string type = field(header, "descr", R"(['"]?(\[|[^'"]*))");
  if (type == "[") stop("it holds records. Save one numeric field of them.");
  if (type.ends_with('O')) stop("it holds Python objects. Convert it with astype to a numeric type.");
  std::smatch parts;
  if (std::regex_match(type, parts, std::regex(R"(([<>|=]?)([biufc])(\d{1,2}))"))) {
    swapped_ = parts[1] == (little_endian ? ">" : "<");
    kind_ = *parts[2].first;
    number_bytes_ = std::stoul(parts[3]) / (is_complex() ? 2 : 1);
  }
  if (!with_number_type(kind_, number_bytes_, [](auto /*number*/) {})) {
    stop("its elements, of type '{}', are not numbers. Convert it with astype to a numeric type.", type);
  }
  fortran_order_ = field(header, "fortran_order", "(True|False)") == "True";
  // Python 2 wrote an L after each length.
  std::istringstream lengths(
      std::regex_replace(field(header, "shape", R"(\(((\s*\d{1,18}L?\s*(,|(?=\))))*)\s*\))"), std::regex("[,L]"), " "));
  for (std::int64_t length = 0; lengths >> length;) shape_.push_back(length);
}

void NpyFile::find_data() {
  double bytes = static_cast<double>(number_bytes_) * (is_complex() ? 2 : 1);
  for (const std::int64_t length : shape_) bytes *= std::max(1.0, static_cast<double>(length));
  if (bytes > 0x1p60) stop("its shape, ({}), is past any memory. Save it again.", fmt::join(shape_, ", "));
  const std::size_t needed = std::ranges::count(shape_, 0) > 0 ? 0 : static_cast<std::size_t>(bytes);
  if (const std::size_t present = contents_.size() - data_start_; present < needed) {
    stop("it is truncated: its shape needs {} bytes of data and it has {}. Copy or save it again.", needed, present);
  }
  number_count_ = needed / number_bytes_;
}

template <class Real>
std::vector<Real> NpyFile::values(bool as_complex) const {
  const std::size_t spacing = as_complex && !is_complex() ? 2 : 1;
  std::vector<Real> values(number_count_ * spacing);
  with_number_type(kind_, number_bytes_, [&]<class Number>(Number /*number*/) {
    for (std::size_t index = 0; index < number_count_; ++index) {
      values[index * spacing] =
          static_cast<Real>(number_at<Number>(&contents_[data_start_ + index * sizeof(Number)], swapped_));
    }
  });
  return values;
}

template <class Real>
void write_npy(const std::filesystem::path& path, const Shape& shape, bool complex, std::span<const Real> values) {
  std::string header =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({},)}}", little_endian ? '<' : '>',
                  complex ? 'c' : 'f', sizeof(Real) * (complex ? 2 : 1), fmt::join(shape, ", "));
  constexpr std::size_t alignment = 64;
  header.append(alignment - 1 - (magic.size() + 4 + header.size()) % alignment, ' ').push_back('\n');
  const std::string version_and_size{1, 0, static_cast<char>(header.size() % 256),
                                     static_cast<char>(header.size() / 256)};
  replace_file(path,
               {magic, version_and_size, header, {reinterpret_cast<const char*>(values.data()), values.size_bytes()}});
}

template std::vector<float> NpyFile::values(bool) const;
template std::vector<double> NpyFile::values(bool) const;
template void write_npy(const std::filesystem::path&, const Shape&, bool, std::span<const float>);
template void write_npy(const std::filesystem::path&, const Shape&, bool, std::span<const double>);

}  // namespace fusefft::cli
