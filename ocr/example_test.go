package ocr_test

import (
	"fmt"
	"strings"

	"foxing/ocr"
	"foxing/page"
)

func ExampleAlign() {
	text := "Ran away on 5 May, a man aged 25. A reward of 5 pounds."
	var words []page.Word // as a Reader gives them, with its mistakes
	for i, word := range strings.Fields("Ran awav on 5 Mav, a rnan aged 25. A reward of S pounds.") {
		left := 100 * int32(i)
		words = append(words, page.Word{Text: word, Box: page.Box{X0: left, X1: left + 80, Y1: 15}})
	}
	start := strings.LastIndex(text, "5")
	fmt.Println(ocr.Align(text, words).Locate(start, start+1))
	// Output: [{46 47 {1200 0 1280 15}}] <nil>
}
