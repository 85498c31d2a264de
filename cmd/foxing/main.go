// Foxing makes synthetic scans, crops and reads real ones, builds tasks, and trains models that
// read pixels. Under the name of one of its groups of commands, such as synth, it is that group.
package main

import (
	"os"

	"foxing/cmd/internal/glueviz"
	"foxing/cmd/internal/scans"
	"foxing/cmd/internal/squadviz"
	"foxing/cmd/internal/synth"
	"foxing/cmd/internal/trainer"
	"foxing/internal/cli"
)

const description = `Read old print, and make the data and the models that do so.

Examples:

	Read scanned pages          foxing scans read newspapers/ --out text
	Index them                  foxing scans index newspapers/ --out index
	Search them                 foxing scans search index --serve
	Find their layout           foxing scans layout newspapers/ --overlay --out layouts
	Cut them into crops         foxing scans crop newspapers/ --out crops
	Make pages with labels      foxing synth generate --count 10000 --out pages
	Look at a dataset           foxing synth preview pages --labels --out sheet.png
	Age your own images         foxing synth degrade clean/ --out aged
	Pretrain a model            foxing synth generate | foxing trainer pretrain --model phd-tiny --out run
	Build Visual GLUE           foxing glueviz build --task all --data glue_data --out visual-glue
	Build Visual SQuAD          foxing squadviz build --data train-v2.0.json --out visual-squad
	Fine-tune a model           foxing trainer finetune --init run --data visual-squad --out tuned

Each group of commands is also a program of its own name: synth generate is foxing synth generate.`

func main() {
	root := cli.Program{Name: "foxing", Description: description, Commands: &struct{}{}}
	groups := []cli.Program{scans.Program(), synth.Program(), glueviz.Program(), squadviz.Program(), trainer.Program()}
	cli.Dispatch(root, groups, os.Args)
}
