load("//bazel:cc.bzl", "dc_binary")

dc_binary(
    name = "contract",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
    linkopts = [
        "-pthread",
        "-rdynamic",  # the stand-in looks up the kernel's twin
    ],
    visibility = ["//:beyond_src"],
    deps = [
        "//src/witness",
        "//src/witness:cuda_driver",
        "//src/witness:names",
        "@devcheck_cuda//:runtime",
    ],
)

sh_test(
    name = "contract_test",
    size = "small",
    srcs = ["contract_test.sh"],
    data = [
        ":contract",
        "//gpu_tests/sim:cuda",
        "//src/virtual:libdevcheck_virtual.so",
    ],
    deps = [
        "//gpu_tests/sim:shell",
        "//props/harness",
    ],
)
