load("@devcheck_cuda//:found.bzl", "NVCC_REQUIRED")
load("@rules_shell//shell:sh_binary.bzl", "sh_binary")

# Writes docs/rules.md. The examples run on simulated CUDA devices, so it needs the CUDA toolkit.
sh_binary(
    name = "rules_page",
    testonly = True,
    srcs = ["generate.sh"],
    data = [
        "page.md.in",
        "//gpu_tests/sim:cuda_app",
        "//packaging:gpu_tests",
        "//packaging:runtime",
        "//tests/command/conform:misspelt.so",
        "//tests/command/conform:planted.so",
        "//tests/command/conform:planted_chain.so",
        "//tests/command/placement:topology.awk",
        "//tests/tour:runs/cuda-4.7.99-virtual.tar.xz",
    ] + glob(["scenarios/*.json"]),
    target_compatible_with = NVCC_REQUIRED,
    visibility = ["//tests/docs:__pkg__"],
)
