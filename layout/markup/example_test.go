package markup_test

import (
	"fmt"
	"log"

	"foxing/layout/markup"
)

func ExampleParse() {
	pages, err := markup.Parse([]byte(`<div class='ocr_page' title='bbox 0 0 200 100'><p class='ocr_par'>
		<span class='ocr_header' title='bbox 10 10 190 30'>
		<span class='ocrx_word' title='bbox 10 10 90 30; x_wconf 96'>Royal</span>
		<span class='ocrx_word' title='bbox 100 10 190 30'><em>Gazette</em></span></span></p></div>`))
	if err != nil {
		log.Fatal(err)
	}
	if err := pages[0].Fit(400, 200); err != nil { // the size of the image
		log.Fatal(err)
	}
	fmt.Println(pages[0].Regions[0].Text, pages[0].Regions[0].Box())
	// Output: Royal Gazette {20 20 380 60}
}
