load("@rules_shell//shell:sh_binary.bzl", "sh_binary")

sh_binary(
    name = "ps",
    testonly = True,
    srcs = ["time.sh"],
    args = [
        "$(rootpath //src/cli:devcheck)",
        "$(rootpath //tests/command/ps:libnvidia-ml.so.1)",
        "src/sim/cuda/libcuda.so.1",
    ],
    data = [
        "//src/cli:devcheck",
        "//src/sim:cuda",
        "//tests/command/ps:libnvidia-ml.so.1",
    ],
)
