load("//bazel:kokkos.bzl", "kokkos_binary")

exports_files(["heat.cpp"])

kokkos_binary(
    name = "heat",
    src = "heat.cpp",
    visibility = ["//:beyond_src"],
)
