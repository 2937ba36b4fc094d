// cuFFT's basic interface, as FuseFFT provides it. docs/cufft.md lists the differences.
//
// Names and values are fixed by the programs that use them. Lengths are logical ones, outermost first. No transform
// is scaled. Every call returns a status, and fusefft_last_error gives the reason for a bad one.
// NOLINTBEGIN(modernize-*,readability-identifier-naming,bugprone-reserved-identifier,bugprone-macro-parentheses): C
#ifndef _CUFFT_H_
#define _CUFFT_H_

#include <cuComplex.h>
#include <driver_types.h>
#include <library_types.h>

#ifndef CUFFTAPI
#ifdef __CUDACC_RTC__
#define CUFFTAPI __device__  // NVRTC rejects even the declaration of a host function
#else
#define CUFFTAPI __attribute__((visibility("default")))
#endif
#endif

/// Defined by this header and not by NVIDIA's.
#define FUSEFFT_CUFFT 1

// The release of cuFFT that this stands in for.
#define CUFFT_VER_MAJOR 12
#define CUFFT_VER_MINOR 0
#define CUFFT_VER_PATCH 0
#define CUFFT_VER_BUILD 61
#define CUFFT_VERSION 12000

// The sign of the exponent. Programs redefine these with the same spelling, so they have no parentheses.
#define CUFFT_FORWARD -1
#define CUFFT_INVERSE 1

#define CUFFT_PLAN_NULL -1  ///< A handle that is safe to destroy and means no plan.
#define MAX_SHIM_RANK 3
#define MAX_CUFFT_ERROR 21  ///< One more than the last status.
#define CUFFT_COMPATIBILITY_DEFAULT CUFFT_COMPATIBILITY_FFTW_PADDING

#ifdef __cplusplus
extern "C" {
#endif

typedef int cufftHandle;
typedef float cufftReal;
typedef cuComplex cufftComplex;
typedef double cufftDoubleReal;
typedef cuDoubleComplex cufftDoubleComplex;

typedef enum cufftResult_t {
  CUFFT_SUCCESS = 0,
  CUFFT_INVALID_PLAN = 1,  ///< The handle is unknown, or too early or too late in its life for the call.
  CUFFT_ALLOC_FAILED = 2,
  CUFFT_INVALID_TYPE = 3,
  CUFFT_INVALID_VALUE = 4,
  CUFFT_INTERNAL_ERROR = 5,  ///< Also for a machine with no usable GPU.
  CUFFT_EXEC_FAILED = 6,
  CUFFT_SETUP_FAILED = 7,
  CUFFT_INVALID_SIZE = 8,
  CUFFT_UNALIGNED_DATA = 9,
  CUFFT_INVALID_DEVICE = 11,  ///< The current context is not the plan's.
  CUFFT_NO_WORKSPACE = 13,
  CUFFT_NOT_IMPLEMENTED = 14,
  CUFFT_NOT_SUPPORTED = 16,
  CUFFT_MISSING_DEPENDENCY = 17,  ///< NVRTC or nvJitLink was not found.
  CUFFT_NVRTC_FAILURE = 18,
  CUFFT_NVJITLINK_FAILURE = 19,
  CUFFT_NVSHMEM_FAILURE = 20
} cufftResult;

/// C and R are complex and real floats; Z and D are complex and real doubles.
typedef enum cufftType_t {
  CUFFT_C2C = 41,
  CUFFT_R2C = 42,
  CUFFT_C2R = 44,
  CUFFT_Z2Z = 105,
  CUFFT_D2Z = 106,
  CUFFT_Z2D = 108
} cufftType;

typedef enum cufftCompatibility_t { CUFFT_COMPATIBILITY_FFTW_PADDING = 1 } cufftCompatibility;

typedef enum cufftProperty_t {
  NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT = 1,
  NVFFT_PLAN_PROPERTY_INT64_MAX_NUM_HOST_THREADS = 2
} cufftProperty;

/// Why the calling thread's last failed call failed. Valid until its next call.
CUFFTAPI const char* fusefft_last_error(void);

cufftResult CUFFTAPI cufftGetVersion(int* version);
cufftResult CUFFTAPI cufftGetProperty(libraryPropertyType type, int* value);

// A handle and its settings.
cufftResult CUFFTAPI cufftCreate(cufftHandle* handle);
cufftResult CUFFTAPI cufftDestroy(cufftHandle plan);
cufftResult CUFFTAPI cufftSetStream(cufftHandle plan, cudaStream_t stream);
/// With 0, the plan that is made next allocates no work area.
cufftResult CUFFTAPI cufftSetAutoAllocation(cufftHandle plan, int enabled);
cufftResult CUFFTAPI cufftSetWorkArea(cufftHandle plan, void* work_area);
/// The size of a finished plan's work area.
cufftResult CUFFTAPI cufftGetSize(cufftHandle plan, size_t* size);
cufftResult CUFFTAPI cufftSetPlanPropertyInt64(cufftHandle plan, cufftProperty property, long long value);
cufftResult CUFFTAPI cufftGetPlanPropertyInt64(cufftHandle plan, cufftProperty property, long long* value);
cufftResult CUFFTAPI cufftResetPlanProperty(cufftHandle plan, cufftProperty property);

// Each layout has four calls. Plan creates a handle and plans on it, and MakePlan plans on one that exists. GetSize
// gives the size of the work area under a handle's settings, and Estimate under the defaults. Both are exact.

// Packed arrays. In place, each row of N reals is padded to 2 * (N / 2 + 1).
cufftResult CUFFTAPI cufftPlan1d(cufftHandle* plan, int nx, cufftType type, int batch);
cufftResult CUFFTAPI cufftMakePlan1d(cufftHandle plan, int nx, cufftType type, int batch, size_t* size);
cufftResult CUFFTAPI cufftGetSize1d(cufftHandle plan, int nx, cufftType type, int batch, size_t* size);
cufftResult CUFFTAPI cufftEstimate1d(int nx, cufftType type, int batch, size_t* size);

cufftResult CUFFTAPI cufftPlan2d(cufftHandle* plan, int nx, int ny, cufftType type);
cufftResult CUFFTAPI cufftMakePlan2d(cufftHandle plan, int nx, int ny, cufftType type, size_t* size);
cufftResult CUFFTAPI cufftGetSize2d(cufftHandle plan, int nx, int ny, cufftType type, size_t* size);
cufftResult CUFFTAPI cufftEstimate2d(int nx, int ny, cufftType type, size_t* size);

cufftResult CUFFTAPI cufftPlan3d(cufftHandle* plan, int nx, int ny, int nz, cufftType type);
cufftResult CUFFTAPI cufftMakePlan3d(cufftHandle plan, int nx, int ny, int nz, cufftType type, size_t* size);
cufftResult CUFFTAPI cufftGetSize3d(cufftHandle plan, int nx, int ny, int nz, cufftType type, size_t* size);
cufftResult CUFFTAPI cufftEstimate3d(int nx, int ny, int nz, cufftType type, size_t* size);

// Element (x, y, z) of batch entry b is at b * dist + ((x * embed[1] + y) * embed[2] + z) * stride, counted in that
// side's elements. If both embeds are null, the arrays are packed.
cufftResult CUFFTAPI cufftPlanMany(cufftHandle* plan, int rank, int* n, int* inembed, int istride, int idist,
                                   int* onembed, int ostride, int odist, cufftType type, int batch);
cufftResult CUFFTAPI cufftMakePlanMany(cufftHandle plan, int rank, int* n, int* inembed, int istride, int idist,
                                       int* onembed, int ostride, int odist, cufftType type, int batch, size_t* size);
cufftResult CUFFTAPI cufftGetSizeMany(cufftHandle plan, int rank, int* n, int* inembed, int istride, int idist,
                                      int* onembed, int ostride, int odist, cufftType type, int batch, size_t* size);
cufftResult CUFFTAPI cufftEstimateMany(int rank, int* n, int* inembed, int istride, int idist, int* onembed,
                                       int ostride, int odist, cufftType type, int batch, size_t* size);

cufftResult CUFFTAPI cufftMakePlanMany64(cufftHandle plan, int rank, long long* n, long long* inembed,
                                         long long istride, long long idist, long long* onembed, long long ostride,
                                         long long odist, cufftType type, long long batch, size_t* size);
cufftResult CUFFTAPI cufftGetSizeMany64(cufftHandle plan, int rank, long long* n, long long* inembed, long long istride,
                                        long long idist, long long* onembed, long long ostride, long long odist,
                                        cufftType type, long long batch, size_t* size);

// These enqueue a transform on the plan's stream. Equal pointers mean in place. Real to complex is forward; complex
// to real is inverse, and may overwrite its input.
cufftResult CUFFTAPI cufftExecC2C(cufftHandle plan, cufftComplex* input, cufftComplex* output, int direction);
cufftResult CUFFTAPI cufftExecR2C(cufftHandle plan, cufftReal* input, cufftComplex* output);
cufftResult CUFFTAPI cufftExecC2R(cufftHandle plan, cufftComplex* input, cufftReal* output);
cufftResult CUFFTAPI cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* input, cufftDoubleComplex* output,
                                  int direction);
cufftResult CUFFTAPI cufftExecD2Z(cufftHandle plan, cufftDoubleReal* input, cufftDoubleComplex* output);
cufftResult CUFFTAPI cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* input, cufftDoubleReal* output);

#ifdef __cplusplus
}
#endif

#include "fusefft_file.h"

#endif
// NOLINTEND(modernize-*,readability-identifier-naming,bugprone-reserved-identifier,bugprone-macro-parentheses)
