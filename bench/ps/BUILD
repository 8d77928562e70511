sh_binary(
    name = "ps",
    srcs = ["time.sh"],
    args = [
        "$(rootpath //src/cli:devcheck)",
        "src/sim/cuda/libcuda.so.1",
    ],
    data = [
        "//src/cli:devcheck",
        "//src/sim:cuda",
    ],
)
