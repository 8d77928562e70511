load("@devcheck_offload//:found.bzl", "COMPILERS")
load("//bazel:cc.bzl", "dc_binary")
load("//bazel:offload.bzl", "offload_library")

package(default_visibility = ["//:beyond_src"])

exports_files(["backend.h"])

SOURCES = {
    "openacc": "openacc.c",
    "openmp": "openmp.c",
    "sycl": "sycl.cpp",
}

[offload_library(
    name = "libscenario_%s.so" % name,
    src = source,
    hdrs = ["backend.h"],
    runtime = name,
) for name, source in SOURCES.items()]

[dc_binary(
    name = "scenario_" + name,
    srcs = [
        "backend.h",
        "scenario.c",
    ],
    local_defines = ['BACKEND_LIBRARY=\\"libscenario_%s.so\\"' % name],
    deps = ["//gpu_tests/scenario:callbacks"],
) for name in SOURCES]

# Those that this machine has a compiler for.
filegroup(
    name = "programs",
    srcs = [file % name for name in COMPILERS for file in [
        "libscenario_%s.so",
        "scenario_%s",
    ]],
)
