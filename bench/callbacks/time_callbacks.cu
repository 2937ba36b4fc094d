// Prints the length, microseconds and a checksum for 2^26 points with both callbacks. compare.py builds and runs it.
// With two fatbins as arguments it links them; with none it passes pointers.
#include <algorithm>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#define BY_POINTER
#include "../../examples/filter/filter.hpp"
#include "functions.cu"  // NOLINT(bugprone-suspicious-include)

__device__ cufftCallbackLoadC load_pointer = load_sample;
__device__ cufftCallbackStoreC store_pointer = store_power;

constexpr int points = 1 << 26;

static void* allocate(size_t bytes) {
  void* memory = nullptr;
  require(cudaMalloc(&memory, bytes), "allocate");
  return memory;
}

static cufftHandle plan_for(int length, const std::vector<std::string>& fatbins, void* powers) {
  cufftHandle plan = 0;
  size_t work_size = 0;
  require(cufftCreate(&plan), "create a handle");
  if (!fatbins.empty()) {
    require(
        cufftXtSetJITCallback(plan, "load_sample", fatbins[0].data(), fatbins[0].size(), CUFFT_CB_LD_COMPLEX, &powers),
        "set the load");
    require(
        cufftXtSetJITCallback(plan, "store_power", fatbins[1].data(), fatbins[1].size(), CUFFT_CB_ST_COMPLEX, &powers),
        "set the store");
  }
  require(cufftMakePlan1d(plan, length, CUFFT_C2C, points / length, &work_size), "plan");
  if (fatbins.empty()) {
    void* function = nullptr;
    require(cudaMemcpyFromSymbol(&function, load_pointer, sizeof(function)), "read the load");
    require(cufftXtSetCallback(plan, &function, CUFFT_CB_LD_COMPLEX, &powers), "set the load");
    require(cudaMemcpyFromSymbol(&function, store_pointer, sizeof(function)), "read the store");
    require(cufftXtSetCallback(plan, &function, CUFFT_CB_ST_COMPLEX, &powers), "set the store");
  }
  return plan;
}

/// The median of five bursts of five, after one to warm up.
static double microseconds_of(cufftHandle plan, void* input, void* output) {
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  require(cudaEventCreate(&start), "create an event");
  require(cudaEventCreate(&stop), "create an event");
  std::vector<float> bursts(6);
  for (float& milliseconds : bursts) {
    cudaEventRecord(start);
    for (int call = 0; call < 5; ++call) require(cufftXtExec(plan, input, output, CUFFT_FORWARD), "transform");
    cudaEventRecord(stop);
    require(cudaEventSynchronize(stop), "finish");
    cudaEventElapsedTime(&milliseconds, start, stop);
  }
  std::sort(bursts.begin() + 1, bursts.end());
  return bursts[3] * 1000 / 5;
}

int main(int count, char** words) {
  std::vector<std::string> fatbins;
  for (int word = 1; word < count; ++word) {
    std::ifstream file(words[word], std::ios::binary);
    fatbins.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
  }
  // cuFFT may use both buffers at their full size, whatever the callbacks do.
  void* input = allocate(points * sizeof(cufftComplex));
  void* output = allocate(points * sizeof(cufftComplex));
  void* powers = allocate(points * sizeof(float));
  std::vector<unsigned> samples(points / 2);
  std::generate(samples.begin(), samples.end(), std::mt19937(1));
  require(cudaMemcpy(input, samples.data(), points * sizeof(char2), cudaMemcpyDefault), "upload");

  std::vector<float> result(points);
  for (const int length : {256, 1000, 1024, 4096, 1 << 16, 1 << 20}) {
    require(cudaMemset(powers, 0, points * sizeof(float)), "clear");
    const cufftHandle plan = plan_for(length, fatbins, powers);
    const double microseconds = microseconds_of(plan, input, output);
    require(cufftDestroy(plan), "destroy the plan");
    require(cudaMemcpy(result.data(), powers, points * sizeof(float), cudaMemcpyDefault), "download");
    // Each power's distance from its neighbour, so that one in the wrong place shows.
    double checksum = 0;
    for (int index = 1; index < points; ++index) checksum += std::abs(result[index] - result[index - 1]);
    std::printf("%d %.1f %.9e\n", length, microseconds, checksum);
  }
}
