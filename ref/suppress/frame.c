#include "ref/suppress/frame.h"

#include <string.h>

#include "ref/status.h"

static const char *const foreign_functions[] = {
    "Kokkos::",
    "kokkosp_",
    "std::",
    "__gnu_cxx::",
    "thrust::",
    "cub::",
    /* Left mangled, because a demangler refuses very long names. */
    "_ZN6Kokkos",
    "_ZNK6Kokkos",
    "_ZZN6Kokkos",
    "_ZZNK6Kokkos",
    /* Outside the namespace, in core/src/impl/Kokkos_Core.cpp of Kokkos 4.6.01. */
    "fence_internal",
    "initialize_internal",
    "initialize_backends",
    "pre_initialize_internal",
    "post_initialize_internal",
    "initialize_profiling",
    "pre_finalize_internal",
    /* What nvcc and hipcc put around a launch, and CUDA's static runtime. */
    "__device_stub_",
    "__wrapper__device_stub_",
    "__nv_",
    "__cuda",
    "libcudart_static_",
    "cudaLaunch",
    "cudaDeviceSynchronize",
    "cudaStreamSynchronize",
    "cudaMemcpy",
    "cudaMemset",
    "hipLaunch",
};

static const char *const foreign_files[] = {"Kokkos_"};

static const char *const foreign_modules[] = {
    "libdevcheck",   "libkokkoscore.", "libtrilinos_kokkoscore.",
    "libcuda.",      "libcudart.",     "libcupti.",
    "libamdhip64.",  "libcublas",      "libcusparse.",
    "libcusolver.",  "libcufft.",      "librocblas.",
    "librocsparse.", "libc.",          "libpthread.",
    "libstdc++.",    "libc++.",        "libgomp.",
    "libomp.",       "ld-linux",
};

static bool starts_with_any(const char *text, const char *const *prefixes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strncmp(text, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

const char *dc_frame_file_name(const char *path)
{
    const char *slash = strrchr(or_empty(path), '/');
    return slash ? slash + 1 : or_empty(path);
}

static bool is_foreign(const dc_frame *frame)
{
    return starts_with_any(or_empty(frame->function), foreign_functions,
                           DC_COUNT(foreign_functions)) ||
           starts_with_any(dc_frame_file_name(frame->file), foreign_files,
                           DC_COUNT(foreign_files)) ||
           starts_with_any(dc_frame_file_name(frame->module), foreign_modules,
                           DC_COUNT(foreign_modules));
}

const dc_frame *dc_frame_call_site(const dc_frame *stack, size_t depth)
{
    for (size_t i = 0; i < depth; i++)
        if (!is_foreign(&stack[i]))
            return &stack[i];
    return NULL;
}

bool dc_frame_is_same_site(const dc_frame *a, const dc_frame *b)
{
    if (!a || !b)
        return a == b;
    if (a->line != b->line || strcmp(or_empty(a->function), or_empty(b->function)) != 0)
        return false;
    if (a->line != DC_NONE)
        return strcmp(or_empty(a->file), or_empty(b->file)) == 0;
    return a->offset == b->offset &&
           (a->function || strcmp(or_empty(a->module), or_empty(b->module)) == 0);
}
