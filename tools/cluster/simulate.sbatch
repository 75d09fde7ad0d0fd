#!/usr/bin/env bash
# Runs a simulation beside a daemon of its own, on the job's GPU, and records it:
#
#   sbatch simulate.sbatch python train.py --steps 1000000
#
# The simulation calls oriel.connect() with no address. The job's log has the tunnel to open, and
# oriel-JOB/address.json the viewer's link. ORIEL names the command if it is not on PATH, and
# ORIEL_DEVICE=cpu does without a GPU. With ORIEL_HOST=0.0.0.0, other nodes and browsers reach the
# daemon under TLS, with no tunnel.
#SBATCH --job-name=oriel-simulation
#SBATCH --nodes=1
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=4
set -euo pipefail

folder=oriel-$SLURM_JOB_ID
# Other users of the cluster are not to read the recording.
(umask 077 && mkdir -p "$folder")
# A job that is requeued may find the file of its last attempt.
rm -f "$folder/address.json"

# Slurm names the job's GPU in CUDA_VISIBLE_DEVICES, which the daemon follows. Other jobs share the
# node, so the port is a free one.
"${ORIEL:-oriel}" serve --device "${ORIEL_DEVICE:-gpu}" --listen "${ORIEL_HOST:-127.0.0.1}:0" \
  --address-file "$folder/address.json" --record "$folder" &
daemon=$!
# Slurm kills what is left when the script ends, and the daemon has a recording to finish.
trap 'kill "$daemon" 2>/dev/null && wait "$daemon"' EXIT

until [[ -f $folder/address.json ]]; do
  kill -0 "$daemon" 2>/dev/null || exit 1
  sleep 0.1
done
ORIEL_ADDRESS=$(grep -o 'oriel://[^"]*' "$folder/address.json" | sed -n 1p)
export ORIEL_ADDRESS

"${@:?give the command that runs the simulation}"
