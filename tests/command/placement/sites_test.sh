#!/usr/bin/env bash
# Computing centres' launch recipes, on topologies drawn from their guides. None raises an error.
# shellcheck source=tests/command/placement/placement.sh
. tests/command/placement/placement.sh

# save_ranks RANK_VARIABLE MASK VALUE...: what each rank sees, in rank-NN.env.
save_ranks() {
    local rank=0 value file
    for value in "${@:3}"; do
        printf -v file 'rank-%02d.env' "$rank"
        printf '%s\n' "$1=$((rank++))" "$2=$value" >"$file"
    done
}

# expect_bind_gives RANK_VARIABLE MASK CPU_LISTS GPU...: --policy nearest replaces the site's wrapper.
expect_bind_gives() {
    local rank=0 gpu
    for gpu in "${@:4}"; do
        expect_bound "$2=$gpu" "$1=$((rank++))" --topology node.xml --policy nearest --cpus "$3"
    done
}

test_frontier() {
    local cpus=1-7:9-15:17-23:25-31:33-39:41-47:49-55:57-63
    topology rsmi,opencl 1 16 2 4,5 2,3 6,7 0,1 >node.xml
    save_ranks SLURM_LOCALID ROCR_VISIBLE_DEVICES 4 5 2 3 6 7 0 1
    expect_assign 0 4,5,2,3,6,7,0,1 '' --topology node.xml --cpus $cpus --env-file rank-*.env
    expect_json stdout '[.gpus, ([.ranks[].ordinal] | unique), .unchecked]' '[8,[0],[]]'
    expect_assign 0 4,5,2,3,6,7,0,1 '' --topology node.xml --policy guard --env-file rank-*.env
    expect_assign 0 4,5,2,3,6,7,0,1 '' --topology node.xml --ranks 8 --policy nearest
    expect_bind_gives SLURM_LOCALID ROCR_VISIBLE_DEVICES $cpus 4 5 2 3 6 7 0 1
}

test_lumi() {
    local cpus=49:57:17:25:1:9:33:41
    topology rsmi 1 16 2 4,5 2,3 6,7 0,1 >node.xml
    save_ranks SLURM_LOCALID ROCR_VISIBLE_DEVICES {0..7}
    expect_assign 0 0,1,2,3,4,5,6,7 '' --topology node.xml --cpus $cpus --env-file rank-*.env
    expect_bind_gives SLURM_LOCALID ROCR_VISIBLE_DEVICES $cpus {0..7}
}

test_perlmutter() {
    topology cuda,nvml 1 16 2 3 2 1 0 >node.xml
    save_ranks SLURM_LOCALID CUDA_VISIBLE_DEVICES 3 2 1 0
    expect_assign 0 3,2,1,0 '' --topology node.xml --cpus blocks --env-file rank-*.env
    expect_bind_gives SLURM_LOCALID CUDA_VISIBLE_DEVICES 0-15:16-31:32-47:48-63 3 2 1 0
}

test_polaris() {
    local cpus=0-7,32-39:8-15,40-47:16-23,48-55:24-31,56-63
    topology pci 1 8 2 3 2 1 0 >node.xml
    save_ranks PMI_LOCAL_RANK CUDA_VISIBLE_DEVICES 3 2 1 0
    expect_assign 0 3,2,1,0 '' --topology node.xml --cpus $cpus --env-file rank-*.env
    expect_bind_gives PMI_LOCAL_RANK CUDA_VISIBLE_DEVICES $cpus 3 2 1 0
}

test_aurora() {
    local cpus=1-8:9-16:17-24:25-32:33-40:41-48:53-60:61-68:69-76:77-84:85-92:93-100
    topology ze 2 52 1 0,1,2 3,4,5 >node.xml
    save_ranks PALS_LOCAL_RANKID ZE_AFFINITY_MASK {0..5}.{0,1}
    expect_assign 0 0.0,0.1,1.0,1.1,2.0,2.1,3.0,3.1,4.0,4.1,5.0,5.1 '' \
        --topology node.xml --cpus $cpus --kokkos 4.6 --env-file rank-*.env
    expect_json stdout '[.gpus, .unchecked]' '[6,[]]'
    expect_assign 1 0.0,0.0 gpu-shared --topology node.xml --env-file rank-00.env rank-00.env
}

test_summit() {
    topology cuda,nvml 2 88 1 0,1,2 3,4,5 >node.xml
    save_ranks JSM_NAMESPACE_LOCAL_RANK CUDA_VISIBLE_DEVICES {0..5}
    expect_assign 0 0,1,2,3,4,5 '' --topology node.xml --cpus 0:4:8:88:92:96 --env-file rank-*.env
    expect_bind_gives OMPI_COMM_WORLD_LOCAL_RANK CUDA_VISIBLE_DEVICES 0:4:8:88:92:96 {0..5}
    # Two ranks to a GPU, on purpose.
    save_ranks JSM_NAMESPACE_LOCAL_RANK CUDA_VISIBLE_DEVICES {0..5}{,}
    expect_assign 0 0,0,1,1,2,2,3,3,4,4,5,5 gpu-shared --topology node.xml --env-file rank-*.env
}

test_leonardo() {
    topology nvml 1 32 1 0,1,2,3 >node.xml
    expect_assign 0 0,1,2,3 '' --topology node.xml --ranks 4 --launcher slurm --policy nearest
    expect_assign 0 0,0,0,0 '' SLURM_GPUS_PER_TASK=1 --gpus 1 --ranks 4 --launcher slurm --policy guard
    expect_json stdout '.unchecked[0].rule' '"gpu-shared"'
}

test_alps() {
    topology nvml 4 72 1 0 1 2 3 >node.xml
    save_ranks SLURM_LOCALID CUDA_VISIBLE_DEVICES GPU-000{0..3}7e57-0000-4000-8000-000000000000
    expect_assign 0 0,1,2,3 '' --topology node.xml --cpus 0-71:72-143:144-215:216-287 --env-file rank-*.env
    expect_assign 0 -,-,-,- '' --gpus 4 --env-file rank-*.env
    expect_assign 1 -,- gpu-shared --gpus 4 --env-file rank-00.env rank-00.env
    expect_assign 0 0,1,2,3 '' --topology node.xml --ranks 4 --cpus blocks
}

test_alps_with_mps() {
    topology nvml 4 72 1 0 1 2 3 >node.xml
    expect_assign 3 -,- '' CUDA_MPS_PIPE_DIRECTORY=/tmp/mps-1 --topology node.xml --ranks 2
    expect_text stderr 'an MPS server decides'
    expect_assign 0 0,0,1,1,2,2,3,3 '' --topology node.xml --ranks 8 --policy nearest --oversubscribe --allow gpu-shared
}

test_tuolumne() {
    topology rsmi 4 24 2 0 1 2 3 >node.xml
    save_ranks FLUX_TASK_LOCAL_ID ROCR_VISIBLE_DEVICES {0..3}
    expect_assign 0 0,1,2,3 '' --topology node.xml --cpus blocks --env-file rank-*.env
    expect_json stdout '[.ranks[].pci]' '["0000:02:00.0","0001:02:00.0","0002:02:00.0","0003:02:00.0"]'
    expect_bound ROCR_VISIBLE_DEVICES=3 FLUX_TASK_LOCAL_ID=3 ROCR_VISIBLE_DEVICES=3 --topology node.xml
    # Flux alone binds the job and not the task.
    expect_assign 1 0,0,0,0 gpu-shared,local-rank-unknown --topology node.xml --ranks 4 --launcher flux
    expect_assign 0 "$(seq -s, 0 23)" '' --gpus 24 --vendor hip --ranks 24 --launcher flux --policy guard
}

run_tests
