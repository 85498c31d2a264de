package text_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"foxing/trainer/text"
)

func ExampleAnswerer_Ask() {
	ctx := context.Background()
	model, err := text.OpenAnswerer(ctx, text.AnsweringModel, os.Stderr)
	if err != nil {
		log.Fatal(err)
	}
	defer model.Close()
	advert := "Strayed, a bay mare. Whoever brings her to the printer shall have forty shillings."
	answers, err := model.Ask(ctx, "What reward is offered?", []string{advert})
	if err == nil && answers[0].Found {
		fmt.Println(advert[answers[0].Start:answers[0].End])
	}
}
