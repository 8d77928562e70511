exports_files(["properties.bzl"])
