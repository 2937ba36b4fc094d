#include "cli/npy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <regex>
#include <sstream>

#include "cli/files.hpp"
#include "support/text.hpp"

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
  if (!std::regex_search(header, match, std::regex(formatted(R"(['"]{}['"]\s*:\s*{})", key, pattern)))) {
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

NpyFile::NpyFile(const std::filesystem::path& path) : path_(path), file_(path, std::ios::binary) {
  try {
    if (!file_ || std::filesystem::is_directory(path)) stop("{}.", std::strerror(file_ ? EISDIR : errno));
    read_header();
    check_data();
  } catch (const std::runtime_error& error) {
    stop("cannot read {}: {}", path.string(), error.what());
  }
}

/// Fewer at the end of the file.
std::string NpyFile::take(std::size_t bytes) {
  std::string text(bytes, '\0');
  text.resize(file_.read(text.data(), std::ssize(text)).gcount());
  position_ += text.size();
  return text;
}

void NpyFile::read_header() {
  const std::string start = take(magic.size());
  if (start.starts_with("PK")) stop("it is a zip archive, such as an .npz. Save one array with numpy.save.");
  if (start != magic) stop("it is not a .npy file. Save the array with numpy.save.");
  const auto take_all = [&](std::size_t bytes) {
    std::string text = take(bytes);
    if (text.size() < bytes) stop("it is truncated in its header. Copy or save it again.");
    return text;
  };
  const int version = static_cast<unsigned char>(take_all(2).front());
  if (version < 1 || version > 3) stop("it has format version {}, and only 1 to 3 are known.", version);
  const std::size_t header_bytes = version == 1 ? number_at<std::uint16_t>(take_all(2).data(), !little_endian)
                                                : number_at<std::uint32_t>(take_all(4).data(), !little_endian);
  data_start_ = position_ + header_bytes;
  parse_header(take_all(std::min(header_bytes, longest_header)));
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

void NpyFile::check_data() const {
  double bytes = static_cast<double>(number_bytes_) * (is_complex() ? 2 : 1);
  for (const std::int64_t length : shape_) bytes *= std::max(1.0, static_cast<double>(length));
  if (bytes > 0x1p60) stop("its shape, ({}), is past any memory. Save it again.", joined(shape_, ", "));
  if (!std::filesystem::is_regular_file(path_)) return;  // a pipe tells only as it is read
  const std::size_t needed = product(shape_) == 0 ? 0 : static_cast<std::size_t>(bytes);
  const std::size_t present = std::max(std::filesystem::file_size(path_), data_start_) - data_start_;
  if (present < needed) {
    stop("it is truncated: its shape needs {} bytes of data and it has {}. Copy or save it again.", needed, present);
  }
}

template <class Real>
std::vector<Real> NpyFile::values(std::int64_t first, std::int64_t count, bool as_complex) {
  const std::size_t element_bytes = number_bytes_ * (is_complex() ? 2 : 1);
  if (const std::size_t start = data_start_ + first * element_bytes; std::exchange(position_, start) != start) {
    file_.seekg(static_cast<std::streamoff>(start));
  }
  constexpr std::int64_t block = 1 << 16;
  std::vector<Real> values;
  for (; count > 0; count -= block) {
    const std::size_t wanted = std::min(count, block) * element_bytes;
    const std::string bytes = take(wanted);
    if (bytes.size() < wanted) stop("cannot read {}: it is truncated. Copy or save it again.", path_.string());
    with_number_type(kind_, number_bytes_, [&]<class Number>(Number /*number*/) {
      for (std::size_t offset = 0; offset < wanted; offset += sizeof(Number)) {
        values.push_back(static_cast<Real>(number_at<Number>(&bytes[offset], swapped_)));
        if (as_complex && !is_complex()) values.push_back(0);
      }
    });
  }
  return values;
}

template <class Real>
std::vector<Real> NpyFile::rows(std::int64_t first, std::int64_t count, bool as_complex) {
  const Shape row(shape_.begin() + 1, shape_.end());
  const std::int64_t columns = product(row);
  if (!fortran_order_) return values<Real>(first * columns, count * columns, as_complex);
  const int parts = as_complex ? 2 : 1;
  const Shape strides = strides_of(row);
  std::vector<Real> all(count * columns * parts);
  for (std::int64_t column = 0; column < columns; ++column) {
    std::int64_t place = 0;
    for (std::int64_t axis = 0, rest = column; axis < std::ssize(row); rest /= row[axis++])
      place += rest % row[axis] * strides[axis];
    const std::vector<Real> run = values<Real>(column * shape_.front() + first, count, as_complex);
    for (std::int64_t index = 0; index < count; ++index)
      std::copy_n(&run[index * parts], parts, &all[(index * columns + place) * parts]);
  }
  return all;
}

template <class Real>
void write_npy(const std::filesystem::path& path, const Shape& shape, bool complex,
               const std::function<void(const Sink<Real>&)>& produce) {
  std::string header =
      formatted("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({},)}}", little_endian ? '<' : '>',
                complex ? 'c' : 'f', sizeof(Real) * (complex ? 2 : 1), joined(shape, ", "));
  constexpr std::size_t alignment = 64;
  header.append(alignment - 1 - (magic.size() + 4 + header.size()) % alignment, ' ').push_back('\n');
  const std::string version_and_size{1, 0, static_cast<char>(header.size() % 256),
                                     static_cast<char>(header.size() / 256)};
  replace_file(path, [&](const std::filesystem::path& draft) {
    std::ofstream file(draft, std::ios::binary);
    if (!(file << magic << version_and_size << header)) stop_writing(path);
    produce([&](std::span<const Real> values) {
      if (!file.write(reinterpret_cast<const char*>(values.data()), std::ssize(std::as_bytes(values))))
        stop_writing(path);
    });
    file.close();
    if (!file) stop_writing(path);
  });
}

template std::vector<float> NpyFile::values(std::int64_t, std::int64_t, bool);
template std::vector<double> NpyFile::values(std::int64_t, std::int64_t, bool);
template std::vector<float> NpyFile::rows(std::int64_t, std::int64_t, bool);
template std::vector<double> NpyFile::rows(std::int64_t, std::int64_t, bool);
template void write_npy(const std::filesystem::path&, const Shape&, bool,
                        const std::function<void(const Sink<float>&)>&);
template void write_npy(const std::filesystem::path&, const Shape&, bool,
                        const std::function<void(const Sink<double>&)>&);

}  // namespace fusefft::cli
