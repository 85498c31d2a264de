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

func ExampleFinetune() {
	options := trainer.RunOptions{Init: "run", Data: []string{"visual-glue/sst2"}, Out: "sst2-run", Log: os.Stderr}
	if err := trainer.Finetune(context.Background(), options); err != nil {
		log.Fatal(err)
	}
}
