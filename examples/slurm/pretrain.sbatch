#!/bin/bash
# Pretrains on pages made on the fly, through as many time limits and pre-emptions as it takes.
# The arguments are the run folder, the flags of `synth generate`, --, and those of `trainer pretrain`.
#
#   sbatch --gpus=1 pretrain.sbatch run --recipe phd --text wikipedia/ -- --model phd
#
#SBATCH --job-name=foxing-pretrain
#SBATCH --cpus-per-task=4
#SBATCH --mem=32G
#SBATCH --time=24:00:00
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
set -u

run=${1:?give the run folder}
shift
pages=()
while (($#)) && [[ $1 != -- ]]; do
	pages+=("$1")
	shift
done
shift

start=$(trainer position "$run") || exit
synth generate ${pages[@]+"${pages[@]}"} --start "$start" --quiet | trainer pretrain --out "$run" "$@" &
trainer=$!

# Five minutes before the time limit, have the trainer save.
out_of_time=false
trap 'out_of_time=true; kill -TERM $trainer' USR1
# On pre-emption Slurm signals the trainer itself, and requeues the job. Stay until it has saved.
trap : TERM

# A signal ends a wait early, with a status above 128.
while wait $trainer; status=$?; ((status > 128)) && kill -0 $trainer 2>/dev/null; do :; done
if $out_of_time && ((status != 0)); then
	scontrol requeue "$SLURM_JOB_ID"
fi
exit $status
