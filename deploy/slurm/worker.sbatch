#!/usr/bin/env bash
# Lends an allocation to a Stride server until the wall time. Load the modules for a C compiler
# and a GPU's toolkit first. The arguments go to `stride worker`.
#
#   sbatch --gpus=1 worker.sbatch --nats tls://stride.example.edu:4222 --credential ~/worker.cred
#
#SBATCH --job-name=stride-worker
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=8
#SBATCH --mem=16G
#SBATCH --time=4:00:00
# With B: the signal reaches the worker and spares its runners. It finishes what it can, and hands back the rest.
#SBATCH --signal=B:TERM@60
set -euo pipefail

# Where Slurm enforces nothing, the worker would otherwise size itself by the whole node.
cores=${SLURM_CPUS_ON_NODE:?run this with sbatch}
export GOMAXPROCS=$cores
megabytes=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * cores))}
memory=()
((megabytes == 0)) || memory=(--total-memory "$((megabytes * 3 / 4))MiB")

# Slurm numbers cards by their bus address.
export CUDA_DEVICE_ORDER=PCI_BUS_ID
if [ -z "${SLURM_JOB_GPUS:-}" ]; then
	export CUDA_VISIBLE_DEVICES='' ROCR_VISIBLE_DEVICES=''
elif [ -e /dev/kfd ] && [ -n "${ROCR_VISIBLE_DEVICES:-}" ]; then
	# Slurm may set them all, and HIP would apply one list to what the other has left.
	unset CUDA_VISIBLE_DEVICES GPU_DEVICE_ORDINAL HIP_VISIBLE_DEVICES
fi

# A module seldom brings a cc, and its $CC may be a compiler that Stride cannot drive.
STRIDE_CC=${STRIDE_CC:-$(command -v gcc || command -v clang || echo none)}
export STRIDE_CC

exec "${STRIDE:-stride}" worker --name "slurm-$SLURM_JOB_ID" --drain 25s ${memory[@]+"${memory[@]}"} "$@"
