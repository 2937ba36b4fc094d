// The declarations of everything that the drop-in exports.
#pragma once

#include <cufftXt.h>
#include <fusefft/export.hpp>

extern "C" {

/// Why the calling thread's last failed call failed. Valid until its next call.
FUSEFFT_EXPORT const char* fusefft_last_error();

// NVIDIA's library exports these two, but no header declares them.
FUSEFFT_EXPORT cufftResult cufftDebug();
FUSEFFT_EXPORT cufftResult cufftXtMakePlanGuru64();
}

