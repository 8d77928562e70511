#!/usr/bin/env bash
# Find two multi-GPU bugs on a machine with no GPU.
# shellcheck source=scripts/lib/common.sh
. "$(dirname "$0")/lib/common.sh"

checkout=$PWD

# show STATUS TEXT COMMAND...: the demo fails unless the command ends so and prints TEXT.
show() {
    local status=0
    printf '\n$ %s\n' "${*:3}"
    "${@:3}" >output 2>&1 </dev/null || status=$?
    cat output
    if ((status != $1)) || ! grep -qF "$2" output; then die "expected status $1 and '$2'"; fi
}

# HIP, because Debian has its compiler and has none for CUDA.
packages=("${build_packages[@]}")
command -v hipcc >/dev/null || packages+=(hipcc)
command -v mpirun >/dev/null || packages+=(mpich)

if conda_client >/dev/null; then # then Bazel needs nothing from apt, and both can install at once
    need_bazel &
    need_packages "${packages[@]}"
    wait $!
else
    need_packages "${packages[@]}"
fi
need_bazel
hash hipcc mpirun || die "the demo needs ROCm's hipcc and an MPI on PATH"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
say "building devcheck and examples/saxpy; the first time, this takes about a minute"
HIP_PLATFORM=amd hipcc --offload-arch=gfx90a examples/saxpy/saxpy.cu -o "$scratch/saxpy" &
quiet_bazel build //src/cli:devcheck //src/sim:hip
wait $! || die "hipcc could not compile examples/saxpy"

cd "$scratch"
ln -s "$checkout/examples" .
PATH=$checkout/bazel-bin/src/cli:$PATH
export DEVCHECK_CLAIMS=$scratch/claims # so that `bind` meets no real job's
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export OMPI_MCA_oob_tcp_if_include=lo
unset CUDA_VISIBLE_DEVICES HIP_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES

cat <<END

== 1. Two ranks of examples/saxpy/saxpy.cu, a HIP program that never chooses its GPU.
      The program and the launcher are real and run now. The two GPUs are simulated.
END
show 1 'error[gpu-shared]' devcheck run --simulate hip:2 --out job -- mpirun -n 2 ./saxpy

cat <<END

== 2. The remedy that the finding suggests, with the same binary.
END
show 0 'verdict: clean' devcheck run --simulate hip:2 -- mpirun -n 2 devcheck bind -- ./saxpy

cat <<END

== 3. A kernel that is given another GPU's memory. This is a recorded run, which is judged now.
$(sed 's/^/      /' examples/recorded-run.txt)
END
show 1 'error[foreign-memory]' devcheck report examples/recorded-run

printf '\nTo do this yourself, follow docs/tutorial.md.\n'
