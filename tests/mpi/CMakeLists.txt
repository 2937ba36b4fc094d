add_executable(fusefft-mpi-tests)
fusefft_add_test_folders(fusefft-mpi-tests .)
target_link_libraries(fusefft-mpi-tests PRIVATE fusefft::mpi)

function(fusefft_add_mpi_test name ranks program)
  add_test(NAME Mpi.${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:${program}> ${ARGN})
  # Open MPI otherwise refuses root, and more ranks than cores. A hang fails by the timeout.
  set_tests_properties(Mpi.${name} PROPERTIES TIMEOUT 600 PROCESSORS 2 ENVIRONMENT
    "OMPI_ALLOW_RUN_AS_ROOT=1;OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1;OMPI_MCA_rmaps_base_oversubscribe=1;OMPI_MCA_mpi_yield_when_idle=1;PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe")
endfunction()

foreach(ranks 1 2 3 4 6)
  fusefft_add_mpi_test(${ranks} ${ranks} fusefft-mpi-tests --gtest_brief=1)
endforeach()
fusefft_add_mpi_test(poisson 5 distributed_poisson)
