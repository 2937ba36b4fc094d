#pragma once

#include "pipeline/sequence.hpp"

namespace fusefft::pipeline {

/// Adds steps that run `step`, and add up its results along one dimension of `from`, which `to` lacks.
/// The coordinates are those of the dimensions of `from`, and `to` has one for each of the others.
void add_sum(Sequence& sequence, const Step& step, std::vector<Coordinate> coordinates, View from, const View& to,
             int summed);

}  // namespace fusefft::pipeline
