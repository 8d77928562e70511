load("//bazel:cc.bzl", "dc_binary")

# Other workspaces know it by this label.
dc_binary(
    name = "devcheck",
    data = [
        "//src/checker:libdevcheck.so",
        "//src/inprocess/virtual:if_built",
        "//src/sampler:libdevcheck_sampler.so",
        "//src/sim:cuda_if_built",
        "//src/sim:hip",
    ],
    visibility = ["//visibility:public"],
    deps = ["//src/command/cli"],
)
