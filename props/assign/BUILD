load("//bazel:cc.bzl", "dc_library", "dc_test")
load("//bazel:property.bzl", "dc_properties")

# It has no deps, so it cannot include anything from ref/.
dc_library(
    name = "model",
    testonly = True,
    srcs = ["model.c"],
    hdrs = ["model.h"],
)

dc_library(
    name = "launch",
    testonly = True,
    srcs = ["launch.c"],
    hdrs = ["launch.h"],
    visibility = ["//:users_of_props"],
    deps = ["//ref"],
)

dc_properties(
    name = "properties",
    srcs = glob(["*_prop.c"]),
    deps = [
        ":launch",
        ":model",
        "//ref",
    ],
)

dc_test(
    name = "assign_test",
    srcs = glob(["*_test.c"]),
    data = ["//ref:vectors/assign-measured.jsonl"],
    deps = [
        ":launch",
        ":model",
        "//props/vectors:rows",
        "//ref",
        "@devcheck_jansson",
    ],
)
