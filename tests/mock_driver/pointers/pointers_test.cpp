// Whether a callback by pointer is taken, with each kind of device code that may be in the process beside it.
#include <dlfcn.h>

#include <string>

#include "mock_driver/drop_in/fixture.hpp"

namespace fusefft::test {
namespace {

class Pointers : public OnMockDriver {
 protected:
  void SetUp() override {
    OnMockDriver::SetUp();
    EXPECT_CUFFT(cufftMakePlan1d(plan, 16, CUFFT_C2C, 1, nullptr));
    load("known");
  }

  void TearDown() override {
    OnMockDriver::TearDown();
    for (void* library : libraries_) dlclose(library);
  }

  /// Null if it lacks our header.
  fusefft_file* load(const std::string& name) {
    void* library = libraries_.emplace_back(dlopen((LIBRARIES "/libpointers_" + name + ".so").c_str(), RTLD_NOW));
    EXPECT_NE(library, nullptr) << dlerror();
    const auto prepare = reinterpret_cast<fusefft_file* (*)()>(dlsym(library, "stand_in_for_the_runtime"));
    return prepare == nullptr ? nullptr : prepare();
  }

  cufftResult set_callback(std::uintptr_t offset = 0x18b0) const {
    auto* function = std::bit_cast<void*>(offset);
    return cufftXtSetCallback(plan, &function, CUFFT_CB_LD_COMPLEX, nullptr);
  }

 private:
  std::vector<void*> libraries_;
};

TEST_F(Pointers, AreTakenBesideKernelsThatHaveNoCallback) {
  load("harmless");
  EXPECT_CUFFT(set_callback());
}

TEST_F(Pointers, AreRefusedIfAFileWithoutOurHeaderHasACallback) {
  load("stranger");
  EXPECT_EQ(set_callback(), CUFFT_NOT_SUPPORTED);
  EXPECT_THAT(fusefft_last_error(), testing::HasSubstr("libpointers_stranger.so"));
}

TEST_F(Pointers, AreRefusedIfThatFileIsOnlyPtx) {
  load("stranger_as_ptx");
  EXPECT_EQ(set_callback(), CUFFT_NOT_SUPPORTED);
}

TEST_F(Pointers, AreRefusedIfAPluginCameTooEarlyToRegister) {
  fusefft_remove_file(load("early"));
  EXPECT_EQ(set_callback(), CUFFT_NOT_SUPPORTED);
  EXPECT_THAT(fusefft_last_error(), testing::HasSubstr("libpointers_early.so"));
}

TEST_F(Pointers, AreRefusedFromAFileThatCallsNone) { EXPECT_EQ(set_callback(1), CUFFT_NOT_SUPPORTED); }

}  // namespace
}  // namespace fusefft::test
