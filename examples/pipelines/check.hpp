// Runs an example that returns how far its result is from the right one.
#pragma once

#include <exception>
#include <iostream>

inline int check(const char* name, double (*example)()) try {
  const double error = example();
  std::cout << name << ": the error is " << error << '\n';
  return error < 1e-5 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
