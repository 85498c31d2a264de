package apply_test

import (
	"context"
	"fmt"
	"log"

	"foxing/trainer/apply"
)

func ExampleEvaluate() {
	options := apply.EvaluateOptions{Options: apply.Options{Checkpoint: "sst2-run"}, Data: "visual-glue/sst2"}
	evaluations, err := apply.Evaluate(context.Background(), options)
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range evaluations {
		fmt.Println(e.Split, e.Scores["score"], "against", e.Scores["constant_score"])
	}
}
