// Runs a fuzz target on the files of a folder, in a build without libFuzzer. Those named good-* must be accepted, and
// those named bad-* refused.
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <vector>

#include "outcome.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

int main(int count, char** words) {
  int good = 0;
  int bad = 0;
  for (const auto& entry : std::filesystem::directory_iterator(words[count - 1])) {
    std::printf("%s\n", entry.path().c_str());
    std::fflush(stdout);
    std::ifstream file(entry.path(), std::ios::binary);
    const std::vector<std::uint8_t> bytes{std::istreambuf_iterator<char>(file), {}};
    fusefft::fuzz::was_accepted = false;
    LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
    const bool is_good = entry.path().filename().string().starts_with("good-");
    if (!is_good && !entry.path().filename().string().starts_with("bad-")) continue;
    ++(is_good ? good : bad);
    if (fusefft::fuzz::was_accepted == is_good) continue;
    std::puts(is_good ? "It was refused." : "It was accepted.");
    return 1;
  }
  return good > 0 && bad > 0 ? 0 : 1;
}
