// Whether MPI can be given the GPU's memory.
#pragma once

namespace fusefft::mpi {

bool is_aware_of_cuda();

/// True if MPI has a control variable of this name, which is a flag and is off.
bool is_switched_off(const char* name);

}  // namespace fusefft::mpi
