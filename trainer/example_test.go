package trainer_test

import (
	"context"
	"log"
	"os"

	"foxing/trainer"
)

func ExamplePretrain() {
	options := trainer.RunOptions{Model: "phd-tiny", Data: []string{"pages"}, Steps: 500, Out: "run", Log: os.Stderr}
	if err := trainer.Pretrain(context.Background(), options); err != nil {
		log.Fatal(err)
	}
}
