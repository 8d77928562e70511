load("@rules_shell//shell:sh_library.bzl", "sh_library")
load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//bazel:device.bzl", "VENDORS")

_INSTALLED = [
    "//packaging:gpu_tests",
    "//packaging:runtime",
]

sh_library(
    name = "install",
    srcs = ["install.sh"],
    deps = ["//gpu_tests/sim:shell"],
)

[sh_test(
    name = "simulated_%s_test" % name,
    size = "small",
    timeout = "moderate",
    srcs = ["simulated_test.sh"],
    data = _INSTALLED + ["//src/sim:" + name],
    env = {"VENDOR": name},
    target_compatible_with = vendor.required,
    deps = [
        ":install",
        "//tests/harness",
    ],
) for name, vendor in VENDORS.items()]

sh_test(
    name = "virtual_test",
    size = "small",
    timeout = "moderate",
    srcs = ["virtual_test.sh"],
    data = _INSTALLED + ["//src/sim:cuda"],
    target_compatible_with = VENDORS["cuda"].required,
    deps = [
        ":install",
        "//tests/harness",
    ],
)

# The real runtimes, with every GPU hidden.
sh_test(
    name = "no_gpu_test",
    size = "small",
    timeout = "moderate",
    srcs = ["no_gpu_test.sh"],
    data = _INSTALLED,
    deps = ["//tests/harness"],
)

# Needs a Python with pennylane-lightning-kokkos; see docs/gpu-tests.md.
sh_test(
    name = "application_test",
    size = "small",
    timeout = "moderate",
    srcs = ["application_test.sh"],
    data = ["//packaging:runtime"],
    env_inherit = ["PYTHON"],
    tags = [
        "local",
        "manual",
    ],
    deps = ["//tests/harness"],
)
