#include "cli/shapes.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <ranges>
#include <stdexcept>
#include <string_view>

#include "cli/parse.hpp"
#include "support/text.hpp"

namespace fusefft::cli {
namespace {

std::int64_t reals(const ShapeRow& shape, Kind real_kind) {
  const std::int64_t last = shape.lengths.back();
  std::int64_t count =
      shape.batch *
      (shape.kind == real_kind ? last : 2 * (shape.kind == Kind::complex_to_complex ? last : last / 2 + 1));
  for (std::size_t axis = 0; axis + 1 < shape.lengths.size(); ++axis) count *= shape.lengths[axis];
  return count;
}

using Fields = std::vector<std::string>;

/// Those that are not empty, without the quotes and spaces around them.
Fields split_fields(std::string_view line, std::string_view separators) {
  Fields fields(1);
  bool is_quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    if (is_quoted && line.substr(at).starts_with("\"\"")) {
      fields.back() += line[++at];
    } else if (letter == '"' && (is_quoted || fields.back().empty())) {
      is_quoted = !is_quoted;
    } else if (!is_quoted && separators.contains(letter)) {
      fields.emplace_back();
    } else if (letter != ' ' || !fields.back().empty()) {
      fields.back() += letter;
    }
  }
  for (std::string& field : fields) field.erase(field.find_last_not_of(' ') + 1);
  std::erase(fields, "");
  return fields;
}

/// The fields of a line, with the label as one however many words it has.
Fields fields_of(std::string_view line) {
  Fields fields = split_fields(line, "\t");
  if (fields.size() >= 6 && kinds_by_name.contains(fields[1])) return fields;
  fields = split_fields(line, " \t");
  // The label ends at a kind and a precision. Either alone will do, so that the other can be named as wrong.
  for (const int matches : {2, 1}) {
    std::string label;
    for (auto field = fields.begin(); fields.end() - field > 1; ++field) {
      const std::array known{kinds_by_name.contains(field[0]),
                             field[1] == "f16" || precisions_by_name.contains(field[1])};
      if (std::ranges::count(known, true) == matches) {
        fields.insert(fields.erase(fields.begin(), field), label);
        return fields;
      }
      label += (label.empty() ? "" : " ") + *field;
    }
  }
  return fields;
}

bool is_header(const Fields& fields) {
  if (fields.size() > 1 && kinds_by_name.contains(fields[1])) return false;
  return fields[0] == "group" || (fields.size() > 1 && (fields[1] == "kind" || fields[1] == "Kind"));
}

ShapeRow parse_row(const Fields& fields) {
  if (fields.size() < 6) {
    throw std::runtime_error(
        "expected label, kind, precision, dimensions, batch and layout, with tabs or spaces between");
  }
  ShapeRow shape{.group = fields[0],
                 .kind_name = fields[1],
                 .precision_name = fields[2],
                 .dimensions = fields[3],
                 .layout_name = fields[5]};
  const std::string& batch = fields[4];
  const auto [end, error] = std::from_chars(batch.data(), batch.data() + batch.size(), shape.batch);
  if (error != std::errc{} || end != batch.data() + batch.size() || shape.batch < 1) {
    throw std::runtime_error(
        formatted("cannot read \"{}\" as a batch. Write a whole number from 1 up, in digits alone", batch));
  }
  const auto kind = kinds_by_name.find(shape.kind_name);
  if (kind == kinds_by_name.end()) {
    throw std::runtime_error(formatted("the kind must be c2c, r2c or c2r, not {}", shape.kind_name));
  }
  shape.kind = kind->second;
  if (!shape.is_half() && !precisions_by_name.contains(shape.precision_name)) {
    throw std::runtime_error(formatted("the precision must be f16, f32 or f64, not {}", shape.precision_name));
  }
  if (shape.layout_name != "packed" && !shape.in_columns()) {
    throw std::runtime_error(formatted("the layout must be packed or columns, not {}", shape.layout_name));
  }
  shape.lengths = parse_lengths(shape.dimensions);
  Problem::packed(shape.kind, Precision::float32, shape.lengths, shape.batch);  // refuses sizes past the limits
  return shape;
}

/// Whether they end as on Unix, on Windows or on the classic Mac, which Excel still writes.
std::vector<std::string> lines_of(std::istream& file) {
  std::vector<std::string> lines;
  for (std::string text; std::getline(file, text);) {
    text.erase(text.find_last_not_of('\r') + 1);
    if (text.empty()) lines.emplace_back();
    for (const auto line : std::views::split(text, '\r')) lines.emplace_back(line.begin(), line.end());
  }
  return lines;
}

}  // namespace

Precision ShapeRow::precision() const { return is_half() ? Precision::float32 : precisions_by_name.at(precision_name); }

int ShapeRow::real_bytes() const {
  if (is_half()) return 2;
  return precision() == Precision::float32 ? 4 : 8;
}

std::string ShapeRow::text() const {
  return formatted("{}\t{}\t{}\t{}\t{}\t{}", group, kind_name, precision_name, dimensions, batch, layout_name);
}

Problem ShapeRow::problem() const {
  Problem problem = Problem::packed(kind, precision(), lengths, in_columns() ? 1 : batch);
  if (in_columns()) {
    Layout layout = problem.out_of_place.value_or(Layout{});
    for (Axis& axis : layout.axes) axis = {axis.length, axis.input_stride * batch, axis.output_stride * batch};
    layout.batch = {{batch, 1, 1}};
    problem = Problem::strided(kind, precision(), layout);
  }
  if (is_half()) problem.input.storage = problem.output.storage = Storage::float16;
  return problem;
}

std::int64_t ShapeRow::input_reals() const { return reals(*this, Kind::real_to_complex); }
std::int64_t ShapeRow::output_reals() const { return reals(*this, Kind::complex_to_real); }

std::vector<ShapeRow> read_shapes(const std::filesystem::path& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error(formatted("cannot read {}", path.string()));
  std::vector<ShapeRow> shapes;
  int number = 0;
  for (std::string& line : lines_of(file)) {
    ++number;
    if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);  // spreadsheets start with a byte order mark
    if (line.starts_with("\xFF\xFE") || line.starts_with("\xFE\xFF")) {
      throw std::runtime_error(formatted("{} is UTF-16 text. Save it as UTF-8", path.string()));
    }
    const Fields fields = fields_of(line);
    if (fields.empty() || fields[0].starts_with('#') || is_header(fields)) continue;
    try {
      shapes.push_back(parse_row(fields));
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(formatted("{}, line {}: {}", path.string(), number, error.what()));
    }
  }
  if (shapes.empty()) throw std::runtime_error(formatted("{} has no shapes", path.string()));
  return shapes;
}

}  // namespace fusefft::cli
