#pragma once

#include <filesystem>
#include <string>

#include <gtest/gtest.h>

namespace fusefft::test {

/// A new empty folder, removed with the object.
struct Folder {
  Folder() {
    std::string pattern = testing::TempDir() + "fusefft-XXXXXX";
    path = mkdtemp(pattern.data());
  }
  Folder(const Folder&) = delete;
  ~Folder() { std::filesystem::remove_all(path); }

  std::filesystem::path path;
};

}  // namespace fusefft::test
