// Both libraries are driven through cuFFT's interface, by the same code.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <cufftXt.h>

#include "cli/shapes.hpp"
#include "support/library.hpp"

namespace fusefft::bench {

struct Contestant {
  Library library;

  FUSEFFT_IMPORT(cufftCreate);
  FUSEFFT_IMPORT(cufftDestroy);
  FUSEFFT_IMPORT(cufftGetVersion);
  FUSEFFT_IMPORT(cufftXtMakePlanMany);
  FUSEFFT_IMPORT(cufftXtGetSizeMany);
  FUSEFFT_IMPORT(cufftSetAutoAllocation);
  FUSEFFT_IMPORT(cufftSetWorkArea);
  FUSEFFT_IMPORT(cufftXtExec);
  FUSEFFT_IMPORT(cufftXtSetJITCallback);
};

/// The two have one soname, so NVIDIA's must be opened first.
Contestant open_nvidia();
Contestant open_fusefft();

struct Callback {
  cufftXtCallbackType type;
  const char* name;
  std::string code;  ///< LTO-IR.
};

class ContestantPlan {
 public:
  ContestantPlan(const Contestant& contestant, const cli::ShapeRow& shape, const std::vector<Callback>& callbacks = {});
  ContestantPlan(const ContestantPlan&) = delete;
  ~ContestantPlan() { contestant_.cufftDestroy(handle_); }

  void run(void* input, void* output) const { run(input, output, direction_); }
  void run(void* input, void* output, int direction) const;
  std::size_t work_bytes() const { return work_bytes_; }

 private:
  void check(cufftResult status) const;

  const Contestant& contestant_;
  int direction_;
  cufftHandle handle_ = 0;
  std::size_t work_bytes_ = 0;
};

}  // namespace fusefft::bench
