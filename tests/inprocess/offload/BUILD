load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//bazel:cc.bzl", "dc_binary")

dc_binary(
    name = "libze_loader.so.1",
    testonly = True,
    srcs = ["level_zero_loader.c"],
    linkshared = True,
    deps = ["@devcheck_level_zero"],
)

# Only GCC has the header.
genrule(
    name = "openacc_runtime",
    testonly = True,
    srcs = [
        "openacc_runtime.c",
        "//gpu_tests/offload:backend.h",
    ],
    outs = ["libacchost.so"],
    cmd = "gcc -std=c11 -Wall -Wextra -Werror -I. -fPIC -shared $(location openacc_runtime.c) -o $@",
)

sh_test(
    name = "offload_test",
    size = "small",
    srcs = ["offload_test.sh"],
    data = [
        ":libacchost.so",
        ":libze_loader.so.1",
        "//gpu_tests/offload:scenario_openacc",
        "//src/cli:devcheck",
    ],
    deps = ["//tests/harness"],
)
