load("@devcheck_kokkos//:found.bzl", "KOKKOS_BACKEND")
load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//bazel:cc.bzl", "dc_test")
load("//bazel:kokkos.bzl", "GPU_KOKKOS_4_REQUIRED")

_INSTALLED = [
    "//packaging:gpu_tests",
    "//packaging:runtime",
]

sh_test(
    name = "stored_test",
    size = "small",
    timeout = "moderate",
    srcs = ["stored_test.sh"],
    data = _INSTALLED + glob(["runs/*.tar.xz"]),
    deps = ["//tests/harness"],
)

dc_test(
    name = "settings_test",
    srcs = ["settings_test.c"],
    deps = [
        "//gpu_tests/tour:properties",
        "//ref",
        "//src/conform/cases",
    ],
)

# Skipped unless KOKKOS_ROOT names a Cuda or HIP build.
sh_test(
    name = "tour_of_installed_kokkos_test",
    size = "medium",
    srcs = ["installed_kokkos_test.sh"],
    data = _INSTALLED,
    env = {"VENDOR": KOKKOS_BACKEND},
    target_compatible_with = GPU_KOKKOS_4_REQUIRED,
    deps = ["//tests/harness"],
)

exports_files(["runs/cuda-4.7.99-virtual.tar.xz"])
