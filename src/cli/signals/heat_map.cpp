#include "cli/signals/heat_map.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numbers>

#include <cairo.h>

#include "cli/files.hpp"
#include "support/library.hpp"

namespace fusefft::cli {
namespace {

struct Cairo {
  Library library{{"libcairo.so.2"}, ErrorCode::missing_dependency, "Install cairo and a font.", "draw a picture"};

  FUSEFFT_IMPORT(cairo_image_surface_create);
  FUSEFFT_IMPORT(cairo_surface_write_to_png);
  FUSEFFT_IMPORT(cairo_surface_destroy);
  FUSEFFT_IMPORT(cairo_create);
  FUSEFFT_IMPORT(cairo_destroy);
  FUSEFFT_IMPORT(cairo_status);
  FUSEFFT_IMPORT(cairo_status_to_string);
  FUSEFFT_IMPORT(cairo_set_source_rgb);
  FUSEFFT_IMPORT(cairo_rectangle);
  FUSEFFT_IMPORT(cairo_fill);
  FUSEFFT_IMPORT(cairo_set_font_size);
  FUSEFFT_IMPORT(cairo_text_extents);
  FUSEFFT_IMPORT(cairo_show_text);
  FUSEFFT_IMPORT(cairo_move_to);
  FUSEFFT_IMPORT(cairo_rel_move_to);
  FUSEFFT_IMPORT(cairo_rotate);
};

using Colour = std::array<double, 3>;

constexpr Colour black{0, 0, 0};
constexpr int left = 85;
constexpr int top = 40;
constexpr int bottom = top + HeatMap::height;
constexpr int scale_left = left + HeatMap::width + 25;
constexpr int scale_right = scale_left + 20;
constexpr int picture_width = scale_right + 80;
constexpr int picture_height = bottom + 60;
constexpr int tick = 5;

/// Lightness rises all the way, so that it also reads in grey.
Colour colour_at(double share) {
  constexpr std::array<Colour, 5> stops{
      {{0, 0, 0.04}, {0.3, 0.07, 0.45}, {0.72, 0.2, 0.38}, {0.98, 0.56, 0.15}, {1, 1, 0.75}}};
  const double place = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
  const auto below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  Colour colour{};
  std::ranges::transform(stops.at(below), stops.at(below + 1), colour.begin(), [&](double from, double to) {
    return std::lerp(from, to, place - static_cast<double>(below));
  });
  return colour;
}

/// Calls `mark` with the text and the pixel of up to `most` round numbers.
void for_each_tick(const Range& range, int pixels, int most, const auto& mark) {
  const double span = range.high - range.low;
  double step = std::pow(10, std::floor(std::log10(span / most)));
  for (const double factor : {2.0, 2.5, 2.0}) step *= span / step > most ? factor : 1;
  for (auto number = std::lround(std::ceil(range.low / step)); static_cast<double>(number) * step <= range.high;
       ++number) {
    const double value = static_cast<double>(number) * step;
    mark(formatted("{:.6g}", value), std::round((value - range.low) / span * (pixels - 1)));
  }
}

class Canvas {
 public:
  Canvas() {
    box(0, 0, picture_width, picture_height, {1, 1, 1});
    api_.cairo_set_font_size(pen_.get(), 14);
  }

  void box(double x, double y, double width, double height, const Colour& colour = black) const {
    api_.cairo_set_source_rgb(pen_.get(), colour[0], colour[1], colour[2]);
    api_.cairo_rectangle(pen_.get(), x, y, width, height);
    api_.cairo_fill(pen_.get());
  }

  /// @param anchor  The share of the text that is before the point.
  void text(double x, double y, const std::string& words, double anchor, bool rises = false) const {
    const double angle = rises ? std::numbers::pi / 2 : 0;
    cairo_text_extents_t extents{};
    api_.cairo_text_extents(pen_.get(), words.c_str(), &extents);
    api_.cairo_set_source_rgb(pen_.get(), 0, 0, 0);
    api_.cairo_move_to(pen_.get(), x, y);
    api_.cairo_rotate(pen_.get(), -angle);
    api_.cairo_rel_move_to(pen_.get(), -anchor * extents.x_advance, 5);
    api_.cairo_show_text(pen_.get(), words.c_str());
    api_.cairo_rotate(pen_.get(), angle);
  }

  void save(const std::filesystem::path& path) const {
    const cairo_status_t status = api_.cairo_status(pen_.get());
    if (status != CAIRO_STATUS_SUCCESS) stop("cannot draw {}: {}.", path.string(), api_.cairo_status_to_string(status));
    replace_file(path, [&](const std::filesystem::path& draft) {
      if (api_.cairo_surface_write_to_png(surface_.get(), draft.c_str()) != CAIRO_STATUS_SUCCESS) stop_writing(path);
    });
  }

 private:
  Cairo api_;
  std::shared_ptr<cairo_surface_t> surface_{
      api_.cairo_image_surface_create(CAIRO_FORMAT_RGB24, picture_width, picture_height), api_.cairo_surface_destroy};
  std::shared_ptr<cairo_t> pen_{api_.cairo_create(surface_.get()), api_.cairo_destroy};
};

}  // namespace

void write_png(const std::filesystem::path& path, const HeatMap& map) {
  const Canvas canvas;
  for (int y = 0; y < HeatMap::height; ++y) {
    for (int x = 0; x < HeatMap::width; ++x) {
      const std::vector<double>& column = map.columns[x * map.columns.size() / HeatMap::width];
      const double value = column[y * column.size() / HeatMap::height];
      canvas.box(left + x, bottom - 1 - y, 1, 1,
                 colour_at((value - map.colours.low) / (map.colours.high - map.colours.low)));
    }
    canvas.box(scale_left, bottom - 1 - y, scale_right - scale_left, 1, colour_at(y / (HeatMap::height - 1.0)));
  }
  for_each_tick(map.across, HeatMap::width, 12, [&](const std::string& number, double x) {
    canvas.box(left + x, bottom, 1, tick);
    canvas.text(left + x, bottom + 17, number, 0.5);
  });
  for_each_tick(map.up, HeatMap::height, 12, [&](const std::string& number, double y) {
    canvas.box(left - tick, bottom - 1 - y, tick, 1);
    canvas.text(left - 2 * tick, bottom - y, number, 1);
  });
  for_each_tick(map.colours, HeatMap::height, 10, [&](const std::string& number, double y) {
    canvas.box(scale_right, bottom - 1 - y, tick, 1);
    canvas.text(scale_right + 2 * tick, bottom - y, number, 0);
  });
  constexpr double centre = left + HeatMap::width / 2.0;
  constexpr double middle = top + HeatMap::height / 2.0;
  canvas.text(centre, top / 2.0, map.title, 0.5);
  canvas.text(centre, bottom + 42, map.across.label, 0.5);
  canvas.text(18, middle, map.up.label, 0.5, true);
  canvas.text(picture_width - 18, middle, map.colours.label, 0.5, true);
  canvas.save(path);
}

}  // namespace fusefft::cli
