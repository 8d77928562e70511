"""An installed ROCm."""

load(":found.bzl", "write_repository")

def _rocm_impl(ctx):
    write_repository(ctx, "ROCm", None, "")

detect_rocm = repository_rule(implementation = _rocm_impl, environ = ["ROCM_PATH"], local = True)
