#!/usr/bin/env bash
# `devcheck assign`: its rules, its input files and its refusals.
# shellcheck source=tests/command/placement/placement.sh
. tests/command/placement/placement.sh

expect_refusal() {
    expect_status 2 "$devcheck" assign "${@:2}"
    expect_text stderr "$1"
}

test_three_numberings_and_their_reasons() {
    expect_assign 0 7 '' CUDA_VISIBLE_DEVICES=4,5,6,7 KOKKOS_VISIBLE_DEVICES=3,1 SLURM_LOCALID=1 \
        --gpus 8 -- ./app --kokkos-device-id=0 --help
    expect_json stdout '[.format, .ranks[0].local_rank, .ranks[0].ordinal, (.ranks[0].because | length)]' '[1,1,3,4]'
    expect_text stderr 'CUDA_VISIBLE_DEVICES=4,5,6,7 leaves 4 GPUs'
    expect_text stderr 'SLURM_LOCALID=1 does not affect the choice'
}

test_sharing_is_an_error_only_beside_an_idle_gpu() {
    expect_assign 0 0,1,0 gpu-shared --gpus 2 --ranks 3
    expect_assign 1 0,1,0 gpu-shared --gpus 2 --ranks 3 --strict
    expect_assign 1 1,1 gpu-shared KOKKOS_DEVICE_ID=1 --gpus 2 --ranks 2
    expect_json stdout '.findings[0] | [.severity, .gpu, .ranks]' '["error","GPU 1",[0,1]]'
    expect_assign 0 1,1 '' KOKKOS_DEVICE_ID=1 --gpus 2 --ranks 2 --allow gpu-shared
    expect_assign 1 2,2,2 gpu-shared KOKKOS_MAP_DEVICE_ID_BY=random --gpus 4 --ranks 3 --pid 70000
    expect_assign 3 0 '' --gpus 2 --require gpu-shared
}

test_ranks_with_the_same_trouble_share_a_finding() {
    expect_assign 1 0,0,0 gpu-shared,setting-misread CUDA_VISIBLE_DEVICES=0-3 --gpus 4 --ranks 3
    expect_json stdout '[.findings[] | select(.rule == "setting-misread") | .count]' '[3]'
    expect_assign 1 0,- assignment-aborts,setting-misread KOKKOS_VISIBLE_DEVICES=0,9 --gpus 4 --ranks 2
    expect_assign 1 - assignment-aborts --gpus 0
    expect_assign 3 - '' HIP_VISIBLE_DEVICES= --gpus 2 --vendor hip
    expect_json stdout '[.verdict, .ranks[0].outcome]' '["unchecked","unknown"]'
}

test_playing_ranks_sets_the_saved_rank_aside() {
    expect_assign 0 0,1 '' SLURM_LOCALID=0 PMI_LOCAL_RANK=3 --gpus 2 --ranks 2
    expect_assign 0 0,1 '' FLUX_TASK_LOCAL_ID=0 --gpus 2 --ranks 2
    expect_text stderr '--launcher flux'
}

test_the_guard_policy() {
    expect_assign 1 -,-,- assignment-aborts --gpus 2 --ranks 3 --policy guard
    expect_assign 1 -,-,- assignment-aborts GPU_NOCONSTRAIN=0 --gpus 2 --ranks 3 --policy guard
    expect_assign 0 0,1,0 gpu-shared GPU_NOCONSTRAIN=1 --gpus 2 --ranks 3 --policy guard
    expect_assign 1 - assignment-aborts GPU_NOCONSTRAIN=yes --gpus 2 --policy guard
    expect_assign 0 3,1 '' CUDA_VISIBLE_DEVICES=3,1 --gpus 4 --ranks 2 --policy guard
}

test_nearest_keeps_to_the_mask_and_then_to_the_package() {
    topology nvml 2 4 1 - 1 - 0 >node.xml
    expect_assign 0 1,0 '' --topology node.xml --ranks 2 --cpus 0-3:0x0f00 --policy nearest
    expect_assign 0 0,1 far-gpu --topology node.xml --ranks 2 --cpus 0-3:8-11
    expect_assign 0 1,0 far-gpu --topology node.xml --ranks 2 --cpus 4:5 --policy nearest
    expect_assign 0 0 far-gpu CUDA_VISIBLE_DEVICES=0 --topology node.xml --cpus 4 --policy nearest
    expect_assign 0 0,1 '' --topology node.xml --ranks 2 --cpus 0-15
}

test_a_gpu_counts_once_and_amd_uuids_keep_their_zeros() {
    topology opencl,nvml,cuda 1 2 1 1 0 >node.xml
    expect_assign 0 1,0 '' --topology node.xml --ranks 2 --policy nearest
    expect_json stdout '[.gpus, .vendor]' '[2,"cuda"]'
    topology rsmi 1 2 1 0,1 >node.xml
    expect_assign 0 1 '' ROCR_VISIBLE_DEVICES=GPU-00027e5700000000 --topology node.xml
    expect_refusal 'no GPU of that vendor' --topology node.xml --vendor cuda
}

test_environments_as_shells_save_them() {
    local file saved=(env -i "PATH=$PATH" $'NOTE=it\'s "two"\nlines' 'BASH_FUNC_f%%=() { export SLURM_LOCALID=0
}' 'CUDA_VISIBLE_DEVICES=3, 2' SLURM_LOCALID=1)
    "${saved[@]}" env >env.env
    "${saved[@]}" env -0 >nul.env
    "${saved[@]}" bash -c 'export -p' >bash.env
    "${saved[@]}" bash -c set >set.env
    "${saved[@]}" sh -c 'export -p' >sh.env
    printf '\xef\xbb\xbfSLURM_LOCALID="1" # ours\r\n\r\n  # note\r\nCUDA_VISIBLE_DEVICES = 3,2' >windows.env
    printf 'SLURM_LOCALID=1\r\nCUDA_VISIBLE_DEVICES=3,2\r\n' | iconv -t UTF-16 >utf16.env
    printf '%s\n' 'export KOKKOS_DEVICE_ID=0 SLURM_LOCALID=7;' 'unset KOKKOS_DEVICE_ID' \
        "SLURM_LOCALID=1 CUDA_VISIBLE_DEVICES='0'" 'setenv CUDA_VISIBLE_DEVICES 3,2' >script.env
    printf '%s\n' 'OMP_NUM_THREADS=1 SLURM_LOCALID=1' 'X=1; export CUDA_VISIBLE_DEVICES=3,2' >words.env
    printf '%s\n' SLURM_LOCALID=1 CUDA_VISIBLE_DEVICES=3,2 'SUDO_COMMAND=env SLURM_LOCALID=0 ./app' >sudo.env
    for file in *.env; do
        expect_assign 0 2 '' KOKKOS_DEVICE_ID=0 --gpus 4 --env-file "$file"
        [[ $file == env.env ]] || expect_no_text stderr 'passed over'
    done
    expect_assign 0 2 '' --gpus 4 --env-file - <bash.env
}

test_what_is_within_quotes_is_no_assignment_and_keeps_its_backslashes() {
    local quote
    for quote in \' \"; do
        printf '%s\n' KOKKOS_DEVICE_ID=1 "NOTE=${quote}try" KOKKOS_DEVICE_ID=2 "next$quote" >job.env
        expect_assign 0 1 '' --gpus 4 --env-file job.env
        printf '%s\n' "KOKKOS_DEVICE_ID=${quote}1\\q$quote" >job.env
        "$devcheck" assign --gpus 4 --env-file job.env >stdout || true
        grep -qE '1\\+q' stdout
    done
}

test_a_line_that_cannot_be_read_is_named() {
    printf '%s\n' 'SLURM_LOCALID=1' 'module load cuda' >job.env
    expect_assign 0 1 '' --gpus 4 --env-file job.env
    expect_text stderr 'job.env, line 2: this is not NAME=VALUE; passed over: module load cuda'
    local line
    # shellcheck disable=SC2016 # the file is to hold them unexpanded
    for line in 'KOKKOS_DEVICE_ID 1' 'export KOKKOS_DEVICE_ID=$RANK' 'KOKKOS_DEVICE_ID=$(touch ran)' \
        'KOKKOS_DEVICE_ID="1' 'export A="' 'f () {' 'export KOKKOS_DEVICE_ID = 1' '> KOKKOS_DEVICE_ID=1'; do
        printf '%s\n' 'declare -x A="two' 'lines"' "$line" B=1 >job.env
        expect_refusal 'job.env, line 3' --gpus 4 --env-file job.env
    done
    [[ ! -e ran ]]
    expect_refusal 'No such file' --gpus 4 --env-file absent
    expect_refusal 'Is a directory' --gpus 4 --env-file .
    expect_refusal 'larger than the limit' --gpus 4 --env-file /dev/zero
    seq -f 'CTEST_RESOURCE_GROUP_%g=gpus' 1025 >job.env
    expect_refusal 'line 1025: there are too many' --gpus 4 --env-file job.env
}

test_what_is_no_environment_is_refused() {
    local text
    for text in '' '# a comment' 'not an environment' $'int main() {\nx = 1;\n}' '{"A": "B=1"}'; do
        printf '%s' "$text" >job.env
        expect_refusal 'holds no variables' --gpus 4 --env-file job.env
    done
    expect_refusal 'binary data' --gpus 4 --env-file "$devcheck"
    echo SLURM_LOCALID=1 | gzip >job.env
    expect_refusal 'binary data' --gpus 4 --env-file job.env
    printf '\xff\xfeA\x00=\x00\x00\xd8' >job.env
    expect_refusal 'as UTF-16 at byte 6' --gpus 4 --env-file job.env
}

test_what_a_batch_script_leaves_to_its_launcher_is_named() {
    # shellcheck disable=SC2016 # the file is to hold them unexpanded
    printf '%s\n' '#SBATCH --gpus-per-node=4' 'module load '{a..l} 'export RANK=$SLURM_PROCID' \
        'export KOKKOS_NUM_THREADS=$N' 'mkdir $SLURM_JOB_ID' 'A=1 srun --gpus-per-task=1 ./app' >job.sh
    expect_assign 0 0,1 '' --gpus 4 --ranks 2 --env-file job.sh
    expect_text stderr "line 1: a launcher's options are not read"
    expect_text stderr 'passed over: A=1 srun --gpus-per-task=1 ./app'
}

test_words_that_kokkos_does_not_read_are_named() {
    expect_assign 0 1 '' --gpus 4 -- -in melt --kokkos-device-id=1 --kokkos-num-threads=2
    expect_json stdout .passed_over '["-in","melt"]'
    expect_assign 3 -,- '' --gpus 4 --ranks 2 -- -k on g 1
    expect_text stderr 'passed over, as Kokkos chooses no device by them: -k on g 1'
    expect_text stderr 'chooses a device in its own code'
}

test_a_near_miss_of_a_name_is_a_warning() {
    expect_assign 0 0 setting-misread CUDA_VISIBLE_DEVICE=1 --gpus 2
    expect_text stderr 'CUDA_VISIBLE_DEVICE=1 has no effect; CUDA_VISIBLE_DEVICES may be meant'
}

test_topologies_as_editors_save_them() {
    topology nvml 1 2 1 1 0 >node.xml
    { printf '\xef\xbb\xbf' && sed -e '2a<!-- <object> -->' -e 's/$/\r/' node.xml; } >saved.xml
    expect_assign 0 1,0 '' --topology saved.xml --ranks 2 --policy nearest
    head -n 9 node.xml >bad.xml
    expect_refusal 'is cut short' --topology bad.xml
    sed 's/"Core"/"Kern"/' node.xml >bad.xml
    expect_refusal 'cannot read' --topology bad.xml
    sed 's/ complete_cpuset="[^"]*"//' node.xml >bad.xml
    expect_refusal 'cannot read' --topology bad.xml
    echo text >bad.xml
    expect_refusal 'not an hwloc topology' --topology bad.xml
    topology nvml 1 2 1 - >bad.xml
    expect_refusal 'lists no GPU' --topology bad.xml
}

test_bad_usage_names_its_cause() {
    topology nvml 1 2 1 1 0 >node.xml
    expect_refusal 'not both' --gpus 2 --topology node.xml
    expect_refusal 'give --topology' --gpus 2 --policy nearest
    expect_refusal '2 lists for 3 ranks' --topology node.xml --ranks 3 --cpus 0:1
    expect_refusal "not '3-1'" --topology node.xml --cpus 3-1
    expect_refusal "CPUs are 0-3" --topology node.xml --cpus 9
    expect_refusal 'from 1 to 4096' --gpus 2 --ranks 4097
    expect_refusal 'needs --ranks' --gpus 2 --launcher slurm
    expect_refusal 'go after --' --gpus 2 4
}

test_settings_stay_text() {
    expect_assign 1 - assignment-aborts $'KOKKOS_DEVICE_ID=\e[2J%n"\xff' --gpus 1
    expect_text stderr '\x1b[2J%n"'
    expect_no_text stderr $'\e'
}

test_a_required_rule_that_no_prediction_checks_is_no_pass() {
    local rule
    for rule in device-mismatch assignment-mismatch stray-context tool-crash; do
        expect_assign 3 0,1 '' --gpus 2 --ranks 2 --require $rule
        expect_json stdout '[.verdict, .unchecked[-1].rule]' "[\"unchecked\",\"$rule\"]"
    done
    expect_assign 0 0,1 '' --gpus 2 --ranks 2 --require gpu-shared,setting-misread
}

test_a_reason_is_given_once() {
    CUDA_VISIBLE_DEVICES=GPU-abcd1234,GPU-1234abcd expect_status 0 "$devcheck" assign --gpus 4
    expect_equal "$(grep -c 'cannot be looked up' stdout)" 1
}

test_findings_with_the_same_details_share_them() {
    CUDA_VISIBLE_DEVICES=0,1 expect_status 1 "$devcheck" assign --gpus 4 --ranks 4
    expect_equal "$(grep -c '^error.gpu-shared' stdout) $(grep -c 'GPUs are idle' stdout)" '2 1'
}

test_ranks_that_name_one_gpu_by_uuid_leave_the_others_idle() {
    expect_status 1 env CUDA_VISIBLE_DEVICES=GPU-0123abcd "$devcheck" assign --gpus 4 --ranks 2
    expect_text stdout '3 of the node'
}

run_tests
