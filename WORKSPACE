workspace(name = "devcheck")

load("//bazel:dependencies.bzl", "devcheck_dependencies")
load("//bazel:offline.bzl", "devcheck_offline")

devcheck_offline()

devcheck_dependencies()
