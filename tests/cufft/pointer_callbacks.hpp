#pragma once

#include <cufftXt.h>

namespace fusefft::test {

/// What the callbacks take as their info. They reach the data only through this.
struct Behind {
  void* data;
  void* decoy;  ///< What the callback must be given in its place.
  int* calls;   ///< For each offset. A call with the wrong decoy or shared memory counts 100.
  int shared_bytes;
};

/// A function of that type, which doubles what it loads and triples what it stores.
void* pointer_callback(cufftXtCallbackType type);

}  // namespace fusefft::test
