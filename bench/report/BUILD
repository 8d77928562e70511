load("//bazel:cc.bzl", "dc_binary")

package(default_visibility = ["//:beyond_src"])

dc_binary(
    name = "generate",
    srcs = ["generate.c"],
    deps = ["//ref"],
)

dc_binary(
    name = "report",
    srcs = ["merge.c"],
    data = [
        ":generate",
        "//src/cli:devcheck",
    ],
)
