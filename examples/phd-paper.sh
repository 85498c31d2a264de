#!/bin/bash
# PHD's whole experiment, from raw data to the model's own rows of Tables 2 and 3.
# Run it again to go on after an interruption. docs/papers.md says what each variable holds.
set -euo pipefail
: "${TEXT:?a corpus}" "${SCANS:?a folder of pages}" "${GLUE:?the GLUE folder}" "${SQUAD:?a folder with train-v2.0.json and dev-v2.0.json}"
MODEL=${MODEL:-phd}
OUT=${OUT:-phd-paper}
TASKS=${TASKS:-mnli qqp qnli sst2 cola stsb mrpc rte wnli}
read -ra pretraining <<<"${PRETRAIN_FLAGS:-}"
read -ra second_stage <<<"${SECOND_STAGE_FLAGS:---steps 100000}"
read -ra finetuning <<<"${FINETUNE_FLAGS:-}"

# build COMMAND...: makes a dataset. Status 3 says only that some inputs were set aside.
build() { "$@" || [ $? = 3 ]; }

# learn NAME FROM: fine-tunes the run FROM on the dataset NAME, and scores it.
learn() {
	trainer finetune --init "$OUT/runs/$2" --data "$OUT/data/$1" "${finetuning[@]}" --out "$OUT/runs/$1"
	trainer eval "$OUT/runs/$1" --data "$OUT/data/$1" "${@:3}" >"$OUT/runs/$1/scores.json"
}

# percent NAME KEY...: prints scores as the cells of a table.
percent() {
	jq -j '$ARGS.positional[] as $key | " \(.[$key] | if . then . * 1000 | round / 10 else "–" end) |"' \
		"$OUT/runs/$1/scores.json" --args "${@:2}"
}

synth generate --recipe phd --text "$TEXT" --start "$(trainer position "$OUT/runs/synthetic")" |
	trainer pretrain --model "$MODEL" "${pretraining[@]}" --out "$OUT/runs/synthetic"
build scans crop "$SCANS" --out "$OUT/data/crops"
trainer pretrain --init "$OUT/runs/synthetic" --data "$OUT/data/crops" "${second_stage[@]}" --out "$OUT/runs/historical"

squad=(--data "$SQUAD/train-v2.0.json" "$SQUAD/dev-v2.0.json" --balance)
for look in clean noisy; do
	noise=()
	[ $look = noisy ] && noise=(--noisy)
	for task in $TASKS; do
		build glueviz build --task "$task" --data "$GLUE" "${noise[@]}" --out "$OUT/data/$task-$look"
		learn "$task-$look" synthetic
	done
	build squadviz build "${squad[@]}" "${noise[@]}" --out "$OUT/data/squad-$look"
	learn "squad-$look" synthetic
done
answers=(squad-clean squad-noisy)

if [ -n "${ADVERTS:-}" ]; then
	trainer finetune --init "$OUT/runs/historical" --data "$OUT/data/squad-noisy" "${finetuning[@]}" --out "$OUT/runs/historical-squad"
	build squadviz build --data "$ADVERTS" --scans "${ADVERT_SCANS:?a folder of the adverts as scans}" --balance --out "$OUT/data/adverts"
	learn adverts historical-squad --split test
	answers+=(adverts)
fi

{
	echo "| Table 2 | ${TASKS// / | } |"
	echo "| --- |$(for task in $TASKS; do printf ' --- |'; done)"
	for look in clean noisy; do
		echo "| $look |$(for task in $TASKS; do percent "$task-$look" score; done)"
	done
	printf '\n| Table 3 | Binary accuracy | Patch accuracy | One overlap |\n| --- | --- | --- | --- |\n'
	for name in "${answers[@]}"; do
		echo "| $name |$(percent "$name" binary_accuracy patch_accuracy one_overlap)"
	done
} | tee "$OUT/tables.md"
