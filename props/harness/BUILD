load("//bazel:cc.bzl", "dc_library")

sh_library(
    name = "harness",
    testonly = True,
    srcs = ["harness.sh"],
    visibility = ["//:users_of_src"],
)

# Tests are found through sections that nothing refers to, which lld would collect as garbage.
dc_library(
    name = "criterion",
    testonly = True,
    srcs = ["criterion_main.c"],
    linkopts = ["-Wl,--no-gc-sections"],
    visibility = ["//:users_of_src"],
    deps = ["@devcheck_criterion"],
    alwayslink = True,
)
