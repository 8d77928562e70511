load("@devcheck_kokkos//:found.bzl", "KOKKOS_BACKEND")
load("//bazel:kokkos.bzl", "kokkos_binary")

kokkos_binary(
    name = "scenario_kokkos",
    src = "scenario.cpp",
    target_compatible_with = ["@platforms//:incompatible"] if KOKKOS_BACKEND == "host" else [],
    visibility = ["//gpu_tests:__pkg__"],
    deps = ["//gpu_tests/scenario:common"],
)

filegroup(
    name = "sources",
    srcs = [
        "CMakeLists.txt",
        "scenario.cpp",
    ],
    visibility = ["//:beyond_src"],
)
