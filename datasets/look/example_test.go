package look_test

import (
	"fmt"

	"foxing/datasets/look"
	"foxing/datasets/store"
)

func ExampleOpen() {
	clean, err := look.Open(look.Options{Copies: 4})
	if err != nil {
		panic(err)
	}
	paragraph := clean.Paragraph(0, 7)
	fmt.Println(paragraph.Face.Name, paragraph.Size, clean.Copies(store.Train), clean.Copies(store.Validation))
	// Output: Liberation Serif Regular 16 4 1
}
