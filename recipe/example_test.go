package recipe_test

import (
	"fmt"

	"foxing/recipe"
)

func Example() {
	r, err := recipe.Load("phd")
	if err != nil {
		panic(err)
	}
	fmt.Println(r.Typesetting.Width, r.Degrade[0].Name, r.Degrade[0].Probability)
	// Output: 368 horizontal_rules 0.1
}
