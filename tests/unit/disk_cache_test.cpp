#include "gpu/disk_cache.hpp"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>

#include "cli/shapes.hpp"
#include "gpu/kernel_source.hpp"
#include "gpu/searches.hpp"
#include "harness/folder.hpp"
#include "planner/describe.hpp"
#include "planner/planner.hpp"
#include "problem/validate.hpp"

namespace fusefft::test {
namespace {

namespace fs = std::filesystem;
using gpu::DiskCache;

const std::string image("a kernel\0with a null in it", 26);

fs::path only_entry(const fs::path& folder) { return *fs::directory_iterator(*fs::directory_iterator(folder)); }

TEST(DiskCache, KeepsAnImageUnderItsKeyInAPrivateFolder) {
  const Folder folder;
  const fs::path path = folder.path / "very" / "new" / "";
  DiskCache(path).store("key", image);
  EXPECT_EQ(DiskCache(path).find("key"), image);
  EXPECT_EQ(DiskCache(path).find("other key"), std::nullopt);
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::status(only_entry(path)).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST(DiskCache, IgnoresAndReplacesADamagedEntry) {
  const Folder folder;
  const DiskCache cache(folder.path);
  cache.store("key", image);
  const fs::path entry = only_entry(folder.path);
  std::fstream(entry).seekp(-3, std::ios::end) << '!';
  EXPECT_EQ(cache.find("key"), std::nullopt);
  for (const std::uintmax_t size : {std::uintmax_t{2}, std::uintmax_t{1} << 40}) {
    fs::resize_file(entry, size);
    EXPECT_EQ(cache.find("key"), std::nullopt);
  }
  fs::remove(entry);
  ASSERT_EQ(mkfifo(entry.c_str(), S_IRWXU), 0);
  EXPECT_EQ(cache.find("key"), std::nullopt);
  cache.store("key", image);
  EXPECT_EQ(cache.find("key"), image);
}

TEST(DiskCache, IgnoresWhatOthersCouldHaveWritten) {
  const Folder folder;
  const DiskCache cache(folder.path);
  cache.store("key", image);
  fs::permissions(only_entry(folder.path), fs::perms::others_write, fs::perm_options::add);
  EXPECT_EQ(cache.find("key"), image) << "they cannot reach it yet";
  fs::permissions(only_entry(folder.path).parent_path(), fs::perms::others_exec, fs::perm_options::add);
  EXPECT_EQ(cache.untrusted_entries(), 1);
  EXPECT_EQ(cache.find("key"), std::nullopt);
  cache.store("key", image);
  const bool is_given_away = chown(only_entry(folder.path).c_str(), 12345, -1) == 0;
  EXPECT_EQ(cache.find("key").has_value(), !is_given_away);
}

TEST(DiskCache, StaysWithinItsSizeAndRemovesOnlyItsOwnFiles) {
  const Folder folder;
  std::ofstream(folder.path / "notes.txt") << std::string(5000, 'n');
  const DiskCache cache(folder.path, 1 << 20);
  for (int key = 0; key < 1000; ++key) cache.store(std::to_string(key), std::string(5000, 'k'));
  EXPECT_LE(cache.usage().bytes, 1 << 20);
  EXPECT_GT(cache.usage().entries, 100);
  cache.clear();
  EXPECT_EQ(cache.usage().entries, 0);
  EXPECT_TRUE(fs::exists(folder.path / "notes.txt"));
}

TEST(DiskCache, KeepsWhatIsUsedAndLosesNothingToAnEntryTooLarge) {
  const Folder folder;
  const DiskCache cache(folder.path, 1 << 20);
  EXPECT_TRUE(cache.store("daily", image));
  const fs::path daily = only_entry(folder.path);
  const auto long_ago = fs::last_write_time(daily) - std::chrono::hours(24);
  fs::last_write_time(daily, long_ago);
  EXPECT_EQ(cache.find("daily"), image);
  EXPECT_GT(fs::last_write_time(daily), long_ago);
  for (int key = 0; key < 300; ++key) EXPECT_FALSE(cache.store(std::to_string(key), std::string(40000, 'k')));
  EXPECT_EQ(cache.find("daily"), image);
}

TEST(DiskCache, AnUnusableFolderKeepsNothing) {
  const Folder folder;
  std::ofstream(folder.path / "file") << "in the way";
  for (const fs::path& path : {folder.path / "file" / "cache", fs::path("/proc/fusefft"), fs::path()}) {
    DiskCache(path).store("key", image);
    EXPECT_EQ(DiskCache(path).find("key"), std::nullopt);
  }
}

TEST(DiskCache, WithNoRoomToWriteItKeepsNothing) {
  const Folder folder;
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit none{0, limit.rlim_max};
  setrlimit(RLIMIT_FSIZE, &none);
  const bool is_kept = DiskCache(folder.path).store("key", image);
  setrlimit(RLIMIT_FSIZE, &limit);
  EXPECT_FALSE(is_kept);
  EXPECT_EQ(DiskCache(folder.path).usage().entries, 0);
}

std::string kernels_of(const planner::Recipe& recipe) {
  std::string text = describe(recipe);
  for (const planner::Sweep& sweep : recipe.sweeps) {
    for (const planner::Trip& trip : sweep.trips) text += gpu::source_of(trip).text;
  }
  return text;
}

TEST(KeptSearches, GiveAnotherProcessTheSameKernelsWithNoSearch) {
  const Folder folder;
  for (const cli::ShapeRow& shape : cli::read_shapes(SOURCE_ROOT "/bench/shapes.tsv")) {
    const Transform transform = validate(shape.problem(), {}).front();
    planner::Resources resources = planner::model_named("H100");
    const std::string chosen = kernels_of(planner::choose_recipe(transform, resources));
    gpu::Searches first{DiskCache(folder.path)};
    resources.memo = first.running();
    EXPECT_EQ(kernels_of(planner::choose_recipe(transform, resources)), chosen);

    gpu::Searches second{DiskCache(folder.path)};
    std::string missing;
    resources.memo = second.recalling(missing);
    EXPECT_EQ(kernels_of(planner::choose_recipe(transform, resources)), chosen);
    EXPECT_TRUE(missing.empty()) << shape.text();
  }
}

TEST(KeptSearches, ServeOtherLengthsWithTheSamePadding) {
  for (const auto& [first, second] : {std::pair{4007, 4013}, {100003, 100019}}) {
    gpu::Searches searches{DiskCache()};
    planner::Resources resources = planner::model_named("H100");
    std::string missing;
    for (const int length : {first, second}) {
      resources.memo = length == first ? searches.running() : searches.recalling(missing);
      planner::choose_recipe(
          validate(Problem::packed(Kind::real_to_complex, Precision::float32, {length}, 500), {}).front(), resources);
    }
    EXPECT_TRUE(missing.empty()) << second;
  }
}

TEST(KeptSearches, ServeOtherBatchesOfAboutTheSameSize) {
  for (const Shape& lengths : {Shape{400}, Shape{4093}, Shape{65536}, Shape{256, 256}, Shape{512, 512}}) {
    gpu::Searches searches{DiskCache()};
    planner::Resources resources = planner::model_named("H100");
    const auto plan = [&](std::int64_t batch) {
      planner::choose_recipe(
          validate(Problem::packed(Kind::complex_to_complex, Precision::float32, lengths, batch), {}).front(),
          resources);
    };
    resources.memo = searches.running();
    plan(120);
    std::string missing;
    resources.memo = searches.recalling(missing);
    for (std::int64_t batch = 100; batch < 128; ++batch) plan(batch);
    EXPECT_TRUE(missing.empty()) << lengths.front();
  }
}

}  // namespace
}  // namespace fusefft::test
