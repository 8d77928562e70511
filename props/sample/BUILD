load("//bazel:cc.bzl", "dc_library", "dc_test")
load("//bazel:property.bzl", "dc_properties")

# Has no dependency, so that it can share no mistake with ref/.
dc_library(
    name = "model",
    testonly = True,
    srcs = ["model.c"],
    hdrs = ["model.h"],
)

dc_properties(
    name = "properties",
    srcs = [
        "decisions_prop.c",
        "settings_prop.c",
    ],
    deps = [
        ":model",
        "//ref",
    ],
)

[dc_test(
    name = name,
    srcs = [name + ".c"],
    deps = ["//ref"],
) for name in [
    "settings_test",
    "vectors_test",
]]
