load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//bazel:cc.bzl", "dc_binary")

# A release's folder is written once, from that release. `./dev lint` refuses any later change.
filegroup(
    name = "fixtures",
    srcs = glob(["1.0.0/**"]),
    visibility = ["//:beyond_src"],
)

dc_binary(
    name = "program",
    testonly = True,
    srcs = glob(["1.0.0/*.c"]),
    local_defines = ["DC_GUARD_NO_MPI"],
    deps = [
        "//ref",
        "//src/guard",
    ],
)

sh_test(
    name = "release_1_0_0_test",
    size = "small",
    srcs = ["1.0.0/test.sh"],
    args = [
        "$(rootpath //tests/harness)",
        "packaging/prefix",
        "$(rootpath :program)",
    ],
    data = [
        ":fixtures",
        ":program",
        "//packaging:development",
        "//packaging:manual",
        "//packaging:runtime",
        "//tests/harness",
    ],
)
