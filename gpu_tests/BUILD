load("@devcheck_kokkos//:found.bzl", "FOUND", "KOKKOS_BACKEND")
load("@rules_shell//shell:sh_binary.bzl", "sh_binary")
load("//bazel:device.bzl", "VENDORS")
load("//bazel:kokkos.bzl", "HAS_GPU_KOKKOS_4")

package(default_visibility = ["//:beyond_src"])

_BUILDABLE = [name for name, vendor in VENDORS.items() if not vendor.required]

# The driver, and whichever scenarios this machine can build.
filegroup(
    name = "programs",
    srcs = [
               "//gpu_tests/driver:gpu_tests",
               "//gpu_tests/offload:programs",
               "//gpu_tests/scenario:libobserver.so",
           ] + ["//gpu_tests/scenario:scenario_" + name for name in _BUILDABLE] +
           (["//gpu_tests/kokkos:scenario_kokkos"] if FOUND and KOKKOS_BACKEND in _BUILDABLE else []) +
           (["//gpu_tests/tour:tour_kokkos"] if HAS_GPU_KOKKOS_4 else []),
)

# Both run the files as they are installed.
[sh_binary(
    name = name,
    srcs = [name + ".sh"],
    data = [
        "//packaging:gpu_tests",
        "//packaging:runtime",
    ],
) for name in [
    "gpu_tests",
    "launch_overhead",
]]
