// The callback and the call in one file.
#include "multiply.cu"        // NOLINT(bugprone-suspicious-include)
#include "with_callback.cpp"  // NOLINT(bugprone-suspicious-include)
