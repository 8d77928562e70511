load("@rules_shell//shell:sh_binary.bzl", "sh_binary")

sh_binary(
    name = "names",
    srcs = ["names.sh"],
    args = [
        "$(rootpath //src/cli:devcheck)",
        "$(rootpath unit.cpp)",
    ],
    data = [
        "unit.cpp",
        "//src/cli:devcheck",
    ],
)
