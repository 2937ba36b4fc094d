#include "cli/files.hpp"
#include "cli/signals/convolve.hpp"
#include "cli/signals/spectrogram.hpp"

namespace fusefft::cli {
namespace {

[[noreturn]] void refuse_command(std::string_view name) {
  stop("this FuseFFT was built without `{}`. Install the headers of libsndfile and cairo, and build it again.", name);
}

}  // namespace

void convolve_files(const ConvolveRequest& /*request*/) { refuse_command("convolve"); }
void draw_spectrogram(const SpectrogramRequest& /*request*/) { refuse_command("spectrogram"); }

}  // namespace fusefft::cli
