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
        "//src/inprocess/runtime",
        "//src/inprocess/runtime:cuda_driver",
        "//src/inprocess/runtime:names",
        "@devcheck_cuda//:runtime",
    ],
)

sh_test(
    name = "contract_test",
    size = "small",
    srcs = ["contract_test.sh"],
    data = [
        ":contract",
        "//src/inprocess/virtual:libdevcheck_virtual.so",
        "//src/sim:cuda",
    ],
    deps = [
        "//gpu_tests/sim:shell",
        "//tests/harness",
    ],
)
