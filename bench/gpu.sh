#!/usr/bin/env bash
# What a launch costs on a GPU under each tool, as ratios with intervals.
source bench/common.sh

usage() {
    cat <<'END'
Usage: bazel run //bench:gpu [-- OPTION...]

Times Kokkos's launches on a GPU under the checker and the sampler, beside no tool, a second run of
no tool, an empty CUPTI callback and the peers that are named. KOKKOS_ROOT must name a Kokkos for
CUDA. Exits 1 if a target is missed beyond doubt.

  --rounds N      fresh processes for each row; the interval narrows with their root (12)
  --timer FILE    kokkos-tools' simple kernel timer
  --sampler FILE  kokkos-tools' sampler, which goes before that timer
  --sanitizer     also compute-sanitizer, which takes longer than all the rest
  --program TEXT  instead, a shell command that takes turns of 10 steps, as particles.py does
  --steps N       the length of the longer kernel; the default takes about 25 us on an H100 (11000)
END
}

rounds=12 steps=11000 program='' timer='' other_sampler='' sanitizer=''
while (($#)); do
    case $1 in
    -h | --help) usage && exit ;;
    --sanitizer) sanitizer=yes && shift && continue ;;
    --rounds) rounds=${2:-} ;;
    --program) program=${2:-} ;;
    --steps) steps=${2:-} ;;
    --timer) timer=$(as_typed "${2:-}") ;;
    --sampler) other_sampler=$(as_typed "${2:-}") ;;
    *) stop "'$1' is no option; see --help" ;;
    esac
    shift 2 || stop "$1 needs a value"
done
[[ -z $other_sampler || $timer ]] || stop '--sampler needs --timer'
cd "$scratch"
printf -v launches %q "$root/bench/launches"
printf -v run '%q run' "$root/src/cli/devcheck"
witnessed="$run --require witness"
on_gpu_clock="$(tools "$sampler") KOKKOS_TOOLS_SAMPLER_PROB=1 DEVCHECK_SAMPLER_CLOCK=gpu DEVCHECK_SAMPLER_SUMMARY=on"
status=0

# compare TITLE TURNS COUNT ROW...
compare() {
    printf '\n%s: ' "$1"
    "$root/bench/paired" "$rounds" "${@:2}" || status=$?
}

if [[ $program ]]; then
    cd "${BUILD_WORKING_DIRECTORY:-$root}"
    compare 'A step of the program' 9 10 \
        'no tool' - - "$program" \
        'no tool again' 'no tool' - "$program" \
        'empty CUPTI callback' 'no tool' - "$(tools "$peer") $program" \
        '--witness all' 'no tool' - "$witnessed -- $program" \
        '--witness sample' 'no tool' - "$witnessed --witness sample -- $program" \
        "sampler at 1%, GPU's clock" 'no tool' - "$on_gpu_clock $program"
    exit $status
fi

rows=(
    'no tool' - - "$launches 0"
    'no tool again' 'no tool' - "$launches 0"
    'empty CUPTI callback' 'no tool' - "$(tools "$peer") $launches 0"
    '--witness all' 'empty CUPTI callback' 1.02 "$witnessed -- $launches 0"
    '--witness sample' 'no tool' 1.02 "$witnessed --witness sample -- $launches 0"
    '--witness off' 'no tool' - "$run --witness off -- $launches 0"
    "sampler at 1%, GPU's clock" 'no tool' - "$on_gpu_clock $launches 0"
    'without Kokkos' - - "$launches bare"
    'without Kokkos, devcheck run' 'without Kokkos' - "$run -- $launches bare"
)
[[ -z $timer ]] || rows+=("kokkos-tools' timer" 'no tool' - "$(tools "$timer") $launches 0")
[[ -z $other_sampler ]] || rows+=("kokkos-tools' sampler and timer" 'no tool' -
    "$(tools "$other_sampler;$timer") KOKKOS_TOOLS_SAMPLER_SKIP=99 $launches 0")
[[ -z $sanitizer ]] || rows+=(compute-sanitizer 'no tool' - "compute-sanitizer $launches 0")
compare 'An empty kernel' 15 1000 "${rows[@]}"

rounds=$((rounds > 8 ? rounds / 3 : rounds)) # the GPU sets the pace here, and it is steady
compare 'A longer kernel' 7 1000 \
    'no tool' - - "$launches $steps" \
    "sampler at 1%, GPU's clock" 'no tool' 1.01 "$on_gpu_clock $launches $steps" \
    'devcheck run --sample 1' 'no tool' 1.01 "$witnessed --sample 1 -- $launches $steps"
exit $status
