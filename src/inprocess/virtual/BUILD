load("@devcheck_cuda//:found.bzl", CUDA = "FOUND")
load("//bazel:cc.bzl", "dc_shared_library")

package(default_visibility = ["//:users_of_src"])

# Left out, like whatever depends on it, where there is no CUDA toolkit.
dc_shared_library(
    name = "libdevcheck_virtual.so",
    srcs = [
        "devices.c",
        "devices.h",
        "driver.c",
        "memory.c",
        "node.c",
        "node.h",
        "real_runtime.c",
        "real_runtime.h",
        "runtime.c",
    ],
    copts = ["-Wno-missing-prototypes"],  # CUDA's header does not declare the per-thread twins
    linkopts = ["-pthread"],
    exports = ":exports.map",
    deps = [
        "//ref",
        "//src/base/system",
        "//src/base/text",
        "//src/inprocess/runtime:allocations",
        "//src/inprocess/runtime:cuda_driver",
        "//src/inprocess/runtime:loaded",
        "//src/inprocess/runtime:names",
        "//src/inprocess/runtime:virtual",
    ],
)

# For `data`: the library where it can be built, and otherwise nothing.
filegroup(
    name = "if_built",
    srcs = [":libdevcheck_virtual.so"] if CUDA else [],
)
