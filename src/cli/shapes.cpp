#include "cli/shapes.hpp"

#include <fstream>
#include <iomanip>
#include <sstream>
#include <stdexcept>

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

ShapeRow parse_row(std::istream& fields, std::string group) {
  ShapeRow shape;
  shape.group = std::move(group);
  std::string batch;
  for (std::string* field : {&shape.kind_name, &shape.precision_name, &shape.dimensions, &batch, &shape.layout_name}) {
    if (!(fields >> std::quoted(*field))) {
      throw std::runtime_error(
          "expected group, kind, precision, dimensions, batch and layout, with tabs or spaces between");
    }
  }
  const auto [end, error] = std::from_chars(batch.data(), batch.data() + batch.size(), shape.batch);
  if (error != std::errc{} || end != batch.data() + batch.size() || shape.batch < 1) {
    throw std::runtime_error(
        formatted("cannot read \"{}\" as a batch. Write a whole number from 1 up, in digits alone", batch));
  }
  const auto kind = kinds_by_name.find(shape.kind_name);
  if (kind == kinds_by_name.end()) throw std::runtime_error("the kind must be c2c, r2c or c2r");
  shape.kind = kind->second;
  if (!shape.is_half() && !precisions_by_name.contains(shape.precision_name)) {
    throw std::runtime_error("the precision must be f16, f32 or f64");
  }
  if (shape.layout_name != "packed" && !shape.in_columns()) {
    throw std::runtime_error(formatted("the layout must be packed or columns, not {}", shape.layout_name));
  }
  shape.lengths = parse_lengths(shape.dimensions);
  Problem::packed(shape.kind, Precision::float32, shape.lengths, shape.batch);  // refuses sizes past the limits
  return shape;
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
  for (std::string line; std::getline(file, line);) {
    ++number;
    if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);  // spreadsheets start with a byte order mark
    std::istringstream fields(line);
    std::string group;
    if (!(fields >> std::quoted(group)) || group.starts_with('#') || group == "group") continue;
    try {
      shapes.push_back(parse_row(fields, group));
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(formatted("{}, line {}: {}", path.string(), number, error.what()));
    }
  }
  if (shapes.empty()) throw std::runtime_error(formatted("{} has no shapes", path.string()));
  return shapes;
}

}  // namespace fusefft::cli
