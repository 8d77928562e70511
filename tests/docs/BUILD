load("@devcheck_cuda//:found.bzl", CUDA_REQUIRED = "REQUIRED")
load("@devcheck_mpi//:found.bzl", "LAUNCHERS")
load("@devcheck_rocm//:found.bzl", "HIPCC", "HIPCC_REQUIRED")
load("@rules_shell//shell:sh_test.bzl", "sh_test")

sh_test(
    name = "commands_test",
    size = "small",
    srcs = ["commands_test.sh"],
    args = [
        HIPCC or "hipcc",
        LAUNCHERS["openmpi"],
    ],
    data = [
        "commands.awk",
        "elsewhere.txt",
        "matches.awk",
        "//:manual",
        "//packaging:runtime",
    ],
    tags = ["block-network"],
    target_compatible_with = HIPCC_REQUIRED if LAUNCHERS["openmpi"] else ["@platforms//:incompatible"],
    deps = ["//tests/harness"],
)

sh_test(
    name = "formats_test",
    size = "small",
    srcs = ["formats_test.sh"],
    data = [
        "//:manual",
        "//gpu_tests/sim:cuda_app",
        "//packaging:runtime",
    ],
    target_compatible_with = CUDA_REQUIRED,
    deps = [
        "//tests/command/ps:running",
        "//tests/harness",
    ],
)

# It reads the whole checkout, which Bazel cannot be told of, so its result is never cached.
sh_test(
    name = "references_test",
    size = "small",
    srcs = ["references_test.sh"],
    data = [
        "elsewhere.txt",
        "//src/cli:devcheck",
    ],
    tags = ["external"],
    deps = ["//tests/harness"],
)

sh_test(
    name = "rules_page_test",
    size = "small",
    srcs = ["rules_page_test.sh"],
    data = [
        "//:manual",
        "//tools/rules_page",
    ],
    deps = ["//tests/harness"],
)
