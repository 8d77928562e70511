load("@devcheck_cuda//:found.bzl", "CUDA_MAJOR", CUDA_REQUIRED = "REQUIRED")
load("@devcheck_rocm//:found.bzl", "HIP_MAJOR", HIP_REQUIRED = "REQUIRED")
load("//bazel:cc.bzl", "dc_library")
load(":stand_in.bzl", "STAND_IN_COPTS", "stand_in")

package(default_visibility = ["//:users_of_src"])

CUDART = "libcudart.so.%d" % CUDA_MAJOR

CUPTI = "libcupti.so.%d" % CUDA_MAJOR

AMDHIP = "libamdhip64.so.%d" % HIP_MAJOR

# Put src/sim/cuda, or src/sim/hip, first in LD_LIBRARY_PATH; sim.sh does.
filegroup(
    name = "cuda",
    srcs = [
        "cuda/" + CUDART,
        "cuda/" + CUPTI,
        "cuda/libcuda.so.1",
    ],
)

filegroup(
    name = "hip",
    srcs = ["hip/" + AMDHIP],
)

dc_library(
    name = "model",
    srcs = [
        "device.c",
        "fault.c",
        "kernel.c",
        "node.c",
    ],
    hdrs = [
        "device.h",
        "fault.h",
        "kernel.h",
        "launch_syntax.h",
        "node.h",
    ],
    linkopts = [
        "-ldl",
        "-pthread",
    ],
)

dc_library(
    name = "cuda_private",
    hdrs = ["cuda_private.h"],
    target_compatible_with = CUDA_REQUIRED,
    deps = [
        ":model",
        "@devcheck_cuda//:headers",
    ],
)

stand_in(
    name = "cuda/libcuda.so.1",
    srcs = [
        "cuda_driver.c",
        "cuda_driver.h",
        "cuda_work.c",
    ],
    deps = [":cuda_private"],
)

dc_library(
    name = "static_cuda_runtime",
    srcs = ["cuda_runtime.c"],
    copts = STAND_IN_COPTS,
    deps = [":cuda_private"],
    alwayslink = True,
)

stand_in(
    name = "cuda/" + CUDART,
    versions = [CUDART],
    deps = [":static_cuda_runtime"],
)

stand_in(
    name = "cuda/" + CUPTI,
    srcs = ["cupti.c"],
    versions = [CUPTI],
    deps = [":cuda_private"],
)

stand_in(
    name = "hip/" + AMDHIP,
    srcs = [
        "gpu.h",
        "hip_runtime.c",
    ],
    target_compatible_with = HIP_REQUIRED,
    versions = ["hip_%d.%d" % (major, minor) for major in range(4, 8) for minor in range(8)],
    deps = [
        ":model",
        "//ref",
        "@devcheck_rocm//:headers",
    ],
)

# For C programs that run on a stand-in only.
dc_library(
    name = "cuda_runtime",
    srcs = ["cuda/" + CUDART],
    hdrs = ["gpu.h"],
    data = [":cuda"],
    deps = [
        "//ref",
        "@devcheck_cuda//:headers",
    ],
)

dc_library(
    name = "hip_runtime",
    srcs = ["hip/" + AMDHIP],
    hdrs = ["gpu.h"],
    data = [":hip"],
    defines = ["SIM_HIP"],
    deps = [
        "//ref",
        "@devcheck_rocm//:headers",
    ],
)

exports_files(["gpu.h"])
