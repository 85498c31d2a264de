#!/bin/bash
# Runs any Foxing command that takes --part as a job array. The first argument is the number of parts.
#
#   sbatch --array=0-63 array.sbatch 64 synth generate --text wikipedia/ --count 176000000 --out pages
#   synth verify pages --parts 64                            names the parts to run again, say 7 and 31
#   sbatch --array=7,31 array.sbatch 64 synth generate ...   with the same 64 and the same flags
#
# Most clusters cap an array's numbers at 1000. For the parts above, add --export=ALL,FIRST_PART=1001.
#
#SBATCH --job-name=foxing
#SBATCH --cpus-per-task=4
#SBATCH --mem=4G
#SBATCH --time=4:00:00
#SBATCH --signal=B:USR1@60
#SBATCH --requeue
#SBATCH --open-mode=append
set -u

# Not SLURM_ARRAY_TASK_COUNT, which shrinks when only the failed tasks are run again.
parts=${1:?give the number of parts, and then the command}
shift
part=$((${FIRST_PART:-0} + ${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array}))

requeue() {
	if ((${SLURM_RESTART_COUNT:-0} < ${MAX_RESTARTS:-20})); then
		scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
	fi
	exit 1
}

# Slurm requeues a task by itself when it is pre-empted or its node fails, but not when its time is up.
trap requeue USR1
"$@" --part "$part/$parts" &
wait $!
status=$?
case $status in
3) exit 0 ;;     # done, with some inputs set aside
137) requeue ;;  # killed; the finished shards are kept
*) exit $status ;;
esac
