package fonts_test

import (
	"fmt"

	"foxing/synth/fonts"
)

func ExampleOpen() {
	set, err := fonts.Open([]string{"stix two text"})
	if err != nil {
		panic(err)
	}
	fmt.Println(set.Faces()[0].Name, "|", set.Faces()[0].Bold.Name, "|", set.Fallback('א').Name)
	// Output: STIX Two Text Regular | STIX Two Text Bold | Liberation Serif Regular
}
