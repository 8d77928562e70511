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
