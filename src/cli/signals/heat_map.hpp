// A picture of a table of numbers, with axes and a colour scale.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace fusefft::cli {

struct Range {
  std::string label;
  double low = 0;
  double high = 1;
};

struct HeatMap {
  static constexpr int width = 1000;  ///< Of the plot, in pixels. The table is stretched to it.
  static constexpr int height = 512;

  std::string title;
  Range across;
  Range up;
  Range colours;
  std::vector<std::vector<double>> columns;  ///< From left to right, each from the bottom up.
};

/// Through cairo, which is loaded on first use.
void write_png(const std::filesystem::path& path, const HeatMap& map);

}  // namespace fusefft::cli
