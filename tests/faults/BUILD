load("@rules_shell//shell:sh_library.bzl", "sh_library")
load("//bazel:cc.bzl", "dc_binary")

package(default_visibility = ["//:users_of_props"])

dc_binary(
    name = "libfaults.so",
    testonly = True,
    srcs = ["inject.c"],
    copts = ["-U_FORTIFY_SOURCE"],  # its wrappers would hide the functions defined here
    linkopts = ["-ldl"],
    linkshared = True,
)

sh_library(
    name = "faults",
    testonly = True,
    srcs = ["faults.sh"],
    data = [":libfaults.so"],
)
