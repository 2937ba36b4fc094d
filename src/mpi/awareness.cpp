#include "mpi/awareness.hpp"

#include "mpi/communicator.hpp"

#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include <cstdint>

namespace fusefft::mpi {

bool is_aware_of_cuda() {
#ifdef MPIX_CUDA_AWARE_SUPPORT
  // Open MPI 4 answers for how it was built, even if that is switched off, as conda-forge's is by default.
  static const bool is_aware = MPIX_Query_cuda_support() == 1 && !is_switched_off("opal_cuda_support");
  return is_aware;
#else
  return false;
#endif
}

bool is_switched_off(const char* name) {
  // Open MPI takes the level of threads that a tool asks for as the program's own.
  int level = 0;
  MPI_Query_thread(&level);
  check(MPI_T_init_thread(level, &level), "read MPI's settings");
  int index = 0;
  int count = 0;
  MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
  std::int64_t value = 0;  // MPI may write a bool or an int over it
  const bool is_read = MPI_T_cvar_get_index(name, &index) == MPI_SUCCESS &&
                       MPI_T_cvar_handle_alloc(index, nullptr, &handle, &count) == MPI_SUCCESS && count == 1 &&
                       MPI_T_cvar_read(handle, &value) == MPI_SUCCESS;
  if (handle != MPI_T_CVAR_HANDLE_NULL) MPI_T_cvar_handle_free(&handle);
  MPI_T_finalize();
  return is_read && value == 0;
}

}  // namespace fusefft::mpi
