package scan_test

import (
	"context"
	"fmt"
	"log"

	"foxing/scan"
)

func ExampleReader() {
	reader := scan.Reader{Input: scan.Input{Paths: []string{"newspapers"}}, Grey: true}
	scans, err := reader.Find()
	if err != nil {
		log.Fatal(err)
	}
	reject := func(source string, reason error) { fmt.Println(source, reason) }
	for _, file := range scans {
		err := reader.Read(context.Background(), file, reject, func(p *scan.Page) error {
			l, err := p.Layout()
			if err == nil {
				fmt.Println(file.Name, p.Image.Width, len(l.TextRegions()))
			}
			return err
		})
		if err != nil {
			log.Fatal(err)
		}
	}
}
