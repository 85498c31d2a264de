package store

import (
	"io"
	"slices"
	"unsafe"

	"foxing/internal/pixel"
)

// rgbWriter makes grey images RGB as they are written, so that a batch holds and moves a third of
// the bytes. arrow-go wants one buffer of all the pixels; it is given a blank that nothing reads,
// and what it writes of that is replaced here.
type rgbWriter struct {
	io.Writer
	images *vector
	size   int // of an image
	blank  []byte
	rgb    []byte
}

// standIn returns the buffer to give arrow-go for the images, which are size bytes each once written.
func (w *rgbWriter) standIn(images *vector, size int) []byte {
	total := images.length * size
	if len(images.data) == total {
		return images.data
	}
	if len(w.blank) < total {
		w.blank = make([]byte, total)
	}
	w.images, w.size = images, size
	return w.blank[:total]
}

func (w *rgbWriter) Write(p []byte) (done int, err error) {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(p))) - uintptr(unsafe.Pointer(unsafe.SliceData(w.blank)))
	if start >= uintptr(len(w.blank)) {
		return w.Writer.Write(p)
	}
	for done < len(p) && err == nil {
		row, from := (int(start)+done)/w.size, (int(start)+done)%w.size
		image := w.images.value(row)
		if len(image) < w.size {
			w.rgb = slices.Grow(w.rgb[:0], w.size)[:w.size]
			pixel.GreyToRGB(w.rgb, image)
			image = w.rgb
		}
		var n int
		n, err = w.Writer.Write(image[from:min(from+len(p)-done, w.size)])
		done += n
	}
	return done, err
}
