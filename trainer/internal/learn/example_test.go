package learn_test

import (
	"fmt"

	"foxing/internal/testenv"
	"foxing/page"
	"foxing/trainer/internal/device"
	"foxing/trainer/internal/feed"
	"foxing/trainer/internal/learn"
	"foxing/trainer/internal/objective"
	"foxing/trainer/internal/preset"
)

func ExampleLearner_Step() {
	d := testenv.Must(device.Open(device.Options{Kind: "cpu"}))
	defer d.Close()
	tiny := testenv.Must(preset.Load("phd-tiny"))
	task := objective.NewMasked(tiny.Network, 0, objective.ShapesFor(d))
	learner := testenv.Must(learn.New(d, task, tiny.Pretrain.Settings, 0, learn.State{Weights: task.Layout().Initial(0)}))

	blank := []feed.Sample{{Image: page.NewImage(page.Side, page.Side, 1)}}
	var losses []float64
	for range 3 {
		batch := testenv.Must(d.Shard(task.Pack(blank)...))
		losses = append(losses, testenv.Must(learner.Step([][]device.Array{batch})).Loss)
		device.Free(batch...)
	}
	fmt.Println("the loss falls:", losses[2] < losses[0])
	// Output: the loss falls: true
}
