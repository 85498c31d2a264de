package archive_test

import (
	"fmt"

	"foxing/scan/archive"
)

func ExampleFind() {
	scans, _ := archive.Find([]string{"newspapers"})
	for _, scan := range scans {
		files := archive.Layouts{Scan: scan, Pages: 1}
		if l, err := files.Page(0, 2400, 3600); err == nil {
			fmt.Println(scan.Name, len(l.TextRegions()))
		}
	}
}
