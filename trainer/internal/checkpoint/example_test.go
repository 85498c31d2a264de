package checkpoint_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"

	"foxing/internal/testenv"
	"foxing/trainer/internal/checkpoint"
	"foxing/trainer/internal/model"
	"foxing/trainer/internal/preset"
)

func ExampleOpen() {
	folder := testenv.Must(os.MkdirTemp("", "run"))
	defer func() { _ = os.RemoveAll(folder) }()
	network := checkpoint.Network{Config: testenv.Must(preset.Load("phd-tiny")).Network, Head: model.Head{Kind: model.Pretraining}}
	layout := &model.NewMAE(network.Config).Layout
	saved := layout.Initial(7)
	if err := checkpoint.Save(folder, network, layout, saved, 500); err != nil {
		log.Print(err)
	}

	opened := testenv.Must(checkpoint.Open(context.Background(), folder))
	defer opened.Close()
	loaded := make([]float32, layout.Size)
	afresh := testenv.Must(opened.Weights(loaded, layout, opened.Head, 0))
	fmt.Println(opened.Step, afresh, slices.Equal(loaded, saved))
	// Output: 500 [] true
}
