load("@rules_cc//cc:defs.bzl", "cc_library")
load("//bazel:kokkos.bzl", "kokkos_binary")

package(default_visibility = ["//:beyond_src"])

# The header under the name that it is installed as.
cc_library(
    name = "devid",
    hdrs = ["//ref:devid.h"],
    include_prefix = "devcheck",
    strip_include_prefix = "/ref",
)

cc_library(
    name = "waits_for",
    hdrs = ["waits_for.h"],
    deps = [":devid"],
)

kokkos_binary(
    name = "default_stream",
    src = "default_stream.cpp",
    deps = [":waits_for"],
)
