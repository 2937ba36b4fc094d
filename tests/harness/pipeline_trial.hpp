#pragma once

#include <gtest/gtest.h>
#include <fusefft/pipeline.hpp>

#include "problem/backend.hpp"

namespace fusefft::test {

/// Runs an operation twice on random data in poisoned memory, and holds it to its definition.
testing::AssertionResult run_pipeline(Backend& backend, const Operation& operation, const Options& options,
                                      int guard_bytes);

/// Code for both devices that multiplies each element by an argument and by a number that its index gives.
/// `run_pipeline` expects any code to be this.
void add_code(Load& load, bool is_real, Precision precision);
void add_code(Store& store, bool is_real, Precision precision);

}  // namespace fusefft::test
