"""An installed MPI."""

load(":found.bzl", "write_repository")

def _mpi_impl(ctx):
    write_repository(ctx, "MPI", None, "")

detect_mpi = repository_rule(implementation = _mpi_impl, environ = ["PATH"], local = True)
