#pragma once

#include <unistd.h>

#include <cstdint>
#include <cstdio>

#include "support/text.hpp"

namespace fusefft::cli {

/// A bar on standard error if that is a terminal. It is wiped at the end.
class Progress {
 public:
  explicit Progress(std::int64_t total) : total_(total) {}
  Progress(const Progress&) = delete;
  ~Progress() {
    if (is_shown_) std::fputs("\r\033[K", stderr);
  }

  void show(std::int64_t done) const {
    constexpr std::int64_t width = 40;
    if (is_shown_)
      print(stderr, "\r[{:<{}}] {:3}%", std::string(done * width / total_, '#'), width, done * 100 / total_);
  }

 private:
  std::int64_t total_;
  bool is_shown_ = isatty(STDERR_FILENO) == 1;
};

}  // namespace fusefft::cli
