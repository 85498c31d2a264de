package preview

import (
	"image/png"
	"io"

	"foxing/internal/files"
)

// File is where a sheet is to be saved.
type File struct {
	path  string
	guard *files.Guard
}

// Reserve fails if a sheet would replace one of the inputs, or any file that Foxing did not write.
func Reserve(path string, inputs []string) (File, error) {
	guard := &files.Guard{Inputs: inputs}
	return File{path, guard}, guard.Check(path)
}

// Save draws the sheet as a PNG.
func (f File) Save(samples []Sample, look Look) error {
	picture, err := Sheet(samples, look)
	if err != nil {
		return err
	}
	return f.guard.Replace(f.path, func(w io.Writer) error { return png.Encode(w, picture) })
}
