load("@devcheck//bazel:conform.bzl", "devcheck_conform")

devcheck_conform(
    name = "conform",
    srcs = ["kernel_counter.c"],
    options = ["--require=tool-misdecodes"],
)

exports_files([
    "CMakeLists.txt",
    "kernel_counter.c",
])
