// Opens each library that it is given, and runs the last one's main.
#include <dlfcn.h>

#include <cstdio>

int main(int count, char** libraries) {
  void* library = nullptr;
  for (int index = 1; index < count; ++index) {
    library = dlopen(libraries[index], RTLD_LAZY | RTLD_GLOBAL);
    if (library != nullptr) continue;
    std::puts(dlerror());
    return 2;
  }
  return reinterpret_cast<int (*)()>(dlsym(library, "main"))();
}
