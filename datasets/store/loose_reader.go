package store

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"foxing/datasets/internal/receipt"
	"foxing/datasets/internal/rowtype"
	"foxing/internal/files"
)

// ImageName returns the name of a row's image in the formats that make files of rows.
func ImageName(index int64) string { return rowtype.BaseName(index) + rowtype.ImageExtension }

// ReadLoose calls visit with the image and the JSON of each row of a shard in the format Files or
// WebDataset, until that returns an error. [fs.SkipAll] ends the reading without one.
func ReadLoose(shard string, visit func(image Image, labels []byte) error) error {
	var image Image
	take := func(name string, read func() ([]byte, error)) (err error) {
		switch filepath.Ext(name) {
		case rowtype.ImageExtension:
			image.Bytes, err = read()
		case rowtype.LabelExtension: // which follows its image
			var labels []byte
			if labels, err = read(); err == nil {
				err = visit(image, labels)
			}
		}
		return err
	}
	var err error
	if filepath.Ext(shard) == extensions[WebDataset] {
		err = readTar(shard, take)
	} else {
		err = receipt.EachListed(files.At(shard).Join(receipt.Listing), func(name, _ string) error {
			return take(name, files.At(shard).Join(name).ReadFile)
		})
	}
	if err == nil || errors.Is(err, fs.SkipAll) {
		return nil
	}
	return fmt.Errorf("%s: %w", shard, err)
}

func readTar(path string, take func(name string, read func() ([]byte, error)) error) error {
	file, err := files.At(path).Open()
	if err != nil {
		return err
	}
	defer file.Close()
	for archive := tar.NewReader(file); ; {
		header, err := archive.Next()
		if err == nil {
			err = take(header.Name, func() ([]byte, error) { return io.ReadAll(archive) })
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
