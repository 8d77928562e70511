load("//bazel:cc.bzl", "dc_shared_library")

# Other workspaces know it by this label.
dc_shared_library(
    name = "libdevcheck.so",
    visibility = ["//visibility:public"],
    exports = "//src/inprocess/runtime:exports.map",
    deps = [
        "//src/inprocess/checker",
        "//src/inprocess/runtime:entries",
    ],
)
