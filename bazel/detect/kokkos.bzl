"""An installed Kokkos."""

load(":found.bzl", "write_repository")

def _kokkos_impl(ctx):
    write_repository(ctx, "Kokkos", None, "")

detect_kokkos = repository_rule(implementation = _kokkos_impl, environ = ["KOKKOS_ROOT"], local = True)
