#!/bin/bash
# PTP's search on GLUE: every rate, batch and length with three seeds. For each task it prints the
# setting with the best mean score. Run it again to go on after an interruption.
# Usage: ptp-grid.sh CHECKPOINT GLUE_FOLDER [flags for trainer finetune, such as --s2s]
set -euo pipefail
checkpoint=${1:?a checkpoint} glue=${2:?the GLUE folder}
OUT=${OUT:-ptp-grid}

for task in ${TASKS:-mnli qqp qnli sst2 cola stsb mrpc rte}; do
	glueviz build --task "$task" --data "$glue" --render strip --recipe "${RECIPE:-ptp}" --out "$OUT/data/$task" ||
		[ $? = 3 ] # some rows were set aside
	for rate in ${RATES:-1e-5 3e-5 5e-5}; do
		for batch in ${BATCHES:-32 64 256}; do
			for steps in ${STEPS:-8000 15000 30000}; do
				for seed in ${SEEDS:-42 43 44}; do
					setting="rate $rate, batch $batch, $steps steps"
					run=$OUT/runs/$task/$rate-$batch-$steps-$seed
					trainer finetune --init "$checkpoint" --data "$OUT/data/$task" --learning-rate "$rate" \
						--batch "$batch" --steps "$steps" --seed "$seed" "${@:3}" --out "$run"
					trainer eval "$run" --data "$OUT/data/$task" | jq -c --arg setting "$setting" '{$setting, score}'
				done
			done
		done
	done | jq -sc --arg task "$task" \
		'group_by(.setting) | map({$task, setting: .[0].setting, score: (map(.score // 0) | add / length)}) | max_by(.score)'
done
