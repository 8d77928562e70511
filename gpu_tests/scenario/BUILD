load("@devcheck_rocm//:found.bzl", "HIP_MAJOR")
load("@rules_cc//cc:defs.bzl", "cc_library")
load("//bazel:cc.bzl", "dc_binary", "dc_library", "dc_shared_library")
load("//bazel:device.bzl", "VENDORS", "device_object")

package(default_visibility = ["//gpu_tests:__subpackages__"])

_FLAGS = {
    "cuda": [],
    "hip": ["-DGPU_TESTS_HIP"],
}

# nvcc's default holds code that any newer GPU can finish compiling. AMD has no such thing.
_TARGETS = {
    "cuda": [],
    "hip": ["--offload-arch=" + chip for chip in [
        "gfx906",
        "gfx908",
        "gfx90a",
        "gfx1030",
    ] + ([
        "gfx942",
        "gfx1100",
    ] if HIP_MAJOR >= 6 else []) + (["gfx950"] if HIP_MAJOR >= 7 else [])],
}

# What is installed for CMake.
filegroup(
    name = "sources",
    srcs = [
        "CMakeLists.txt",
        "kernel.cu",
        "native.c",
    ] + glob(["*.h"]),
    visibility = ["//:beyond_src"],
)

cc_library(
    name = "common",
    textual_hdrs = [
        "common.h",
        "vendor.h",
    ],
)

cc_library(
    name = "kernel_header",
    hdrs = ["kernel.h"],
)

dc_library(
    name = "callbacks",
    srcs = ["callbacks.c"],
    hdrs = ["callbacks.h"],
    visibility = ["//:beyond_src"],
    deps = [
        "//ref",
        "//src/inprocess/tool:table",
    ],
)

[device_object(
    name = "kernel_" + name,
    src = "kernel.cu",
    copts = _TARGETS[name],
    target_compatible_with = vendor.required,
    vendor = name,
    deps = [":kernel_header"],
) for name, vendor in VENDORS.items()]

[dc_binary(
    name = "scenario_" + name,
    srcs = [
        "native.c",
        ":kernel_" + name,
    ],
    copts = _FLAGS[name],
    linkopts = [
        "-pthread",
        "-rdynamic",
    ],
    target_compatible_with = vendor.required,
    deps = [
        ":callbacks",
        ":common",
        ":kernel_header",
        vendor.runtime,
    ],
) for name, vendor in VENDORS.items()]

dc_shared_library(
    name = "libobserver.so",
    srcs = ["observer.c"],
    deps = [
        "//src/inprocess/runtime",
        "//src/tool:abi",
    ],
)
