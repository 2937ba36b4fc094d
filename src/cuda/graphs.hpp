// Tells when a captured graph is gone, with all its copies and launches.
#pragma once

#include "gpu/device.hpp"

namespace fusefft::cuda {

/// The graph that the stream is capturing, or null. Default streams need a current context.
Graph captured_graph(Stream stream);

}  // namespace fusefft::cuda
