load("@devcheck_kokkos//:found.bzl", "KOKKOS_BACKEND", "KOKKOS_VERSION")
load("//bazel:kokkos.bzl", "kokkos_binary")

kokkos_binary(
    name = "two_gpus",
    src = "two_gpus.cpp",
    target_compatible_with = [] if KOKKOS_BACKEND == "cuda" and KOKKOS_VERSION >= 40300 else ["@platforms//:incompatible"],
)
