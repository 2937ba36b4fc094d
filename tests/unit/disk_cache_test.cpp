#include "gpu/disk_cache.hpp"

#include <fstream>

#include "harness/folder.hpp"

namespace fusefft::test {
namespace {

namespace fs = std::filesystem;
using gpu::DiskCache;

const std::string image("a kernel\0with a null in it", 26);

TEST(DiskCache, KeepsAnImageUnderItsKeyInAPrivateFolder) {
  const Folder folder;
  DiskCache(folder.path / "new").store("key", image);
  EXPECT_EQ(DiskCache(folder.path / "new").find("key"), image);
  EXPECT_EQ(DiskCache(folder.path / "new").find("other key"), std::nullopt);
  EXPECT_EQ(fs::status(folder.path / "new").permissions(), fs::perms::owner_all);
}

TEST(DiskCache, IgnoresAndReplacesADamagedEntry) {
  const Folder folder;
  const DiskCache cache(folder.path);
  cache.store("key", image);
  const fs::path entry = *fs::directory_iterator(folder.path);
  std::fstream(entry).seekp(-3, std::ios::end) << '!';
  EXPECT_EQ(cache.find("key"), std::nullopt);
  fs::resize_file(entry, 2);
  EXPECT_EQ(cache.find("key"), std::nullopt);
  cache.store("key", image);
  EXPECT_EQ(cache.find("key"), image);
}

TEST(DiskCache, StaysWithinItsSizeAndRemovesOnlyItsOwnFiles) {
  const Folder folder;
  std::ofstream(folder.path / "notes.txt") << std::string(5000, 'n');
  const DiskCache cache(folder.path, 2500);
  for (const char* key : {"a", "b", "c", "d"}) cache.store(key, std::string(1000, 'k'));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path), {}), 3);
  EXPECT_TRUE(fs::exists(folder.path / "notes.txt"));
}

TEST(DiskCache, AnUnusableFolderKeepsNothing) {
  const Folder folder;
  std::ofstream(folder.path / "file") << "in the way";
  for (const fs::path& path : {folder.path / "file" / "cache", fs::path()}) {
    DiskCache(path).store("key", image);
    EXPECT_EQ(DiskCache(path).find("key"), std::nullopt);
  }
}

}  // namespace
}  // namespace fusefft::test
