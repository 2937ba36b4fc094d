#pragma once

#include <memory>
#include <string>

#include <fusefft/any_plan.hpp>

#include "problem/backend.hpp"
#include "problem/footprint.hpp"
#include "support/fail.hpp"

namespace fusefft {

/// The device and work area of a plan of any kind, and the checks on what an execution brings to them.
class Residence {
 public:
  /// @param description  For messages: "float32 complex-to-complex transform of 64".
  Residence(std::string description, Precision precision, const Options& options);

  /// Allocates it, unless executions are to bring their own.
  void set_work_area(std::size_t bytes, const Options& options);
  void release_work_area() { work_area_.reset(); }

  Device device() const { return device_; }
  Backend& backend() const { return *backend_; }
  std::size_t work_bytes() const { return work_bytes_; }

  template <class... Values>
  [[noreturn]] void refuse(std::format_string<const Values&...> reason, const Values&... values) const {
    fail(ErrorCode::invalid_argument, "cannot execute a {}: {}", description_, formatted(reason, values...));
  }

  void check_data(const char* role, const void* pointer, std::int64_t element_bytes, bool is_real, Stream stream) const;
  void check_buffer(const char* role, const Memory& memory, const Footprint& needed) const;
  void check_apart(const Spread& input, const void* input_pointer, const Spread& output,
                   const void* output_pointer) const;

  /// In the call's work area, or else in the plan's own.
  void run(const std::shared_ptr<const Executor>& executor, const Call& call) const;

 private:
  void check_pointer(const char* role, const void* pointer, std::int64_t alignment, Stream stream) const;

  std::string description_;
  Precision precision_;
  Device device_;
  std::shared_ptr<Backend> backend_;
  std::size_t work_bytes_ = 0;
  std::shared_ptr<WorkArea> work_area_;
};

}  // namespace fusefft
