exports_files(["LICENSE"])

alias(
    name = "devcheck",
    actual = "//src/cli:devcheck",
    visibility = ["//visibility:public"],
)

# Who may depend on what. ref/ depends on nothing, and nothing that ships depends on a test.
package_group(
    name = "users_of_src",
    packages = [
        "//",
        "//bench/...",
        "//examples/...",
        "//gpu_tests/...",
        "//packaging/...",
        "//props/...",
        "//src/...",
    ],
)

package_group(
    name = "users_of_props",
    packages = [
        "//fuzz/...",
        "//props/...",
    ],
)
