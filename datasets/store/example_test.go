package store_test

import (
	"fmt"

	"foxing/datasets/store"
	"foxing/page"
)

func ExampleRead() {
	dataset, err := store.Open("parquet")
	if err != nil {
		fmt.Println(err)
		return
	}
	var im page.Image
	for _, group := range dataset.Groups(store.Train) {
		rows, err := store.Read[struct {
			Image store.Image
			Text  string
		}](group)
		if err == nil {
			err = rows[0].Image.Decode(&im)
		}
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Println(im.Width, im.Height, rows[0].Text)
	}
}
