load("@devcheck_cuda//:found.bzl", CUDA = "FOUND", CUDA_REQUIRED = "REQUIRED")
load("@devcheck_rocm//:found.bzl", HIP = "FOUND")
load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_src"])

COMMON = [
    "awaited.c",
    "awaited.h",
    "gpus.c",
    "runtime.c",
    "source.h",
    "witnesses.c",
] + glob([
    "layered.*",
    "openacc/*",
    "openmp/*",
    "sycl/*",
])

MEMORY = [
    "memory/graphs.c",
    "memory/layouts.c",
    "memory/layouts.h",
    "memory/memory.c",
    "memory/memory.h",
]

CUDA_SOURCES = [
    "cuda/cuda_gpus.c",
    "cuda/cupti.c",
    "cuda/cupti.h",
    "cuda/cupti_calls.c",
    "cuda/cupti_hooks.c",
    "cuda/cupti_kernels.c",
    "cuda/cupti_streams.c",
]

HIP_SOURCES = glob([
    "hip/*.c",
    "hip/*.h",
])

HEADERS = [
    "gpus.h",
    "memory/graphs.h",
    "runtime.h",
    "witnesses.h",
]

dc_library(
    name = "runtime",
    srcs = COMMON + MEMORY + (CUDA_SOURCES if CUDA else []) + (HIP_SOURCES if HIP else []),
    hdrs = HEADERS,
    implementation_deps = [
        ":allocations",
        ":aside",
        ":cupti_library",
        ":imports",
        ":loaded",
        ":names",
        ":virtual",
        "//src/base/text",
        "@devcheck_cuda//:headers",
        "@devcheck_rocm//:headers",
    ] + ([":cuda_driver"] if CUDA else []),
    textual_hdrs = ["hip/hip_calls.def"],
    deps = ["//ref"],
)

dc_library(
    name = "entries",
    srcs = [
        "entries.c",
        "openmp/ompt.h",
        "source.h",
        "sycl/xpti.h",
    ],
    copts = ["-Wno-missing-prototypes"],  # the vendors declare them
    deps = [":runtime"],
    alwayslink = True,
)

# What a machine with neither vendor's headers builds, for testing on one that has them.
dc_library(
    name = "without_vendors",
    testonly = True,
    srcs = COMMON,
    hdrs = HEADERS,
    local_defines = [
        "DC_HAVE_CUDA=0",
        "DC_HAVE_HIP=0",
    ],
    deps = [
        ":loaded",
        ":names",
        ":virtual",
        "//ref",
        "//src/base/text",
    ],
)

# One archive serves both headers; a program takes only the objects that it calls.
alias(
    name = "gpus",
    actual = ":runtime",
)

dc_library(
    name = "allocations",
    srcs = [
        "memory/allocations.c",
        "memory/lock.c",
    ],
    hdrs = [
        "gpus.h",
        "memory/allocations.h",
        "memory/lock.h",
    ],
    linkopts = ["-pthread"],
    deps = ["//ref"],
)

dc_library(
    name = "aside",
    srcs = ["aside.c"],
    hdrs = ["aside.h"],
    linkopts = ["-pthread"],
)

dc_library(
    name = "cuda_driver",
    srcs = ["cuda/cuda_driver.c"],
    hdrs = ["cuda/cuda_driver.h"],
    target_compatible_with = CUDA_REQUIRED,
    deps = [
        ":loaded",
        "@devcheck_cuda//:headers",
    ],
)

dc_library(
    name = "cupti_library",
    srcs = ["cuda/cupti_library.c"],
    hdrs = ["cuda/cupti_library.h"],
    deps = [
        ":loaded",
        "//ref",
    ],
)

dc_library(
    name = "imports",
    srcs = ["imports.c"],
    hdrs = ["imports.h"],
    linkopts = [
        "-ldl",
        "-pthread",
    ],
    deps = [":aside"],
)

dc_library(
    name = "loaded",
    srcs = ["loaded.c"],
    hdrs = ["loaded.h"],
    linkopts = ["-ldl"],
)

dc_library(
    name = "names",
    srcs = ["names.c"],
    hdrs = [
        "gpus.h",
        "names.h",
    ],
)

dc_library(
    name = "virtual",
    srcs = ["virtual.c"],
    hdrs = ["virtual.h"],
    linkopts = ["-ldl"],
    deps = ["//ref"],
)

exports_files(["exports.map"])
