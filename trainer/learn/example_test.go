package learn_test

import (
	"fmt"

	"foxing/internal/testenv"
	"foxing/page"
	"foxing/trainer/device"
	"foxing/trainer/feed"
	"foxing/trainer/learn"
	"foxing/trainer/objective"
	"foxing/trainer/preset"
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
		batch := testenv.Must(d.Deal(task.Pack(blank)...))
		losses = append(losses, testenv.Must(learner.Step([][]device.Array{batch})).Loss)
		device.Free(batch...)
	}
	fmt.Println("the loss falls:", losses[2] < losses[0])
	// Output: the loss falls: true
}
