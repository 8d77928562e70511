"""Open MPI and MPICH, each optional. Only tests use them: nothing that is installed links MPI."""

load(":found.bzl", "write_repository")
load(":library.bzl", "TARGET_VARIABLES", "link_includes", "pkg_config")

# Each one's pkg-config name, the names that its launcher goes by, and what that says of itself.
_KINDS = {
    "mpich": ("mpich", ["mpiexec.mpich", "mpiexec.hydra"], "HYDRA"),
    "openmpi": ("ompi-c", ["mpiexec.openmpi", "mpiexec"], "open-mpi.org"),
}

_LIBRARY = """
cc_library(name = "{name}", includes = {includes}, linkopts = {linkopts},
           hdrs = glob(["{name}*/**/*.h"], allow_empty = True), target_compatible_with = {required})
"""

def _find_launcher(ctx, names, signature):
    for name in names:
        path = ctx.which(name)
        if path and signature in ctx.execute([path, "--version"]).stdout:
            return str(path)
    return None

def _mpi_impl(ctx):
    build, launchers, missing = "", {}, []
    for name, (package, launcher_names, signature) in _KINDS.items():
        flags = pkg_config(ctx, "--cflags", "--libs", package) or []
        launchers[name] = (flags and _find_launcher(ctx, launcher_names, signature)) or ""
        if not launchers[name]:
            missing.append(name)
        build += _LIBRARY.format(
            name = name,
            includes = link_includes(ctx, flags, name),
            linkopts = [f for f in flags if not f.startswith("-I")] +
                       ["-Wl,-rpath," + f[2:] for f in flags if f.startswith("-L")],
            required = [] if launchers[name] else ["@platforms//:incompatible"],
        )
    write_repository(
        ctx,
        " or ".join(missing),
        "its jobs are left out of the tests. Set PATH and PKG_CONFIG_PATH." if missing else None,
        build,
        {"LAUNCHERS": launchers},
    )

detect_mpi = repository_rule(
    implementation = _mpi_impl,
    environ = ["PATH"] + TARGET_VARIABLES,
    local = True,
)
