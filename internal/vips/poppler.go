package vips

import (
	"fmt"
	"math"
	"sync"
)

// imageList is a GList of PopplerImageMapping.
type imageList struct {
	image *struct {
		x0, y0, x1, y1 float64
		id             int32
	}
	next *imageList
}

// poppler holds functions of the library with which libvips draws PDFs.
var poppler struct {
	open          func(uri string, password, failure uintptr) object
	page          func(document object, n int32) object
	size          func(page object, width, height *float64)
	images        func(page object) *imageList
	freeImages    func(*imageList)
	image         func(page object, id int32) (surface uintptr)
	width, height func(surface uintptr) int32
	destroy       func(surface uintptr)
}

var loadPoppler = sync.OnceValue(func() error {
	symbol, err := openLibrary(libraryNames("poppler-glib", 8))
	if err != nil {
		return err
	}
	return bind(symbol, map[string]any{
		"poppler_document_new_from_file": &poppler.open, "poppler_document_get_page": &poppler.page,
		"poppler_page_get_size": &poppler.size, "poppler_page_get_image": &poppler.image,
		"poppler_page_get_image_mapping": &poppler.images, "poppler_page_free_image_mapping": &poppler.freeImages,
		"cairo_image_surface_get_width": &poppler.width, "cairo_image_surface_get_height": &poppler.height,
		"cairo_surface_destroy": &poppler.destroy,
	})
})

// askPoppler returns the resolution of the scan on a page, or 0. Poppler tells an image's size only by
// decoding it, so the largest alone is measured.
func (p *scannedPDF) askPoppler(n int) float64 {
	if p.document == 0 && loadPoppler() == nil {
		p.document = poppler.open(fmt.Sprint("file:///dev/fd/", p.source.Fd()), 0, 0)
	}
	if p.document == 0 {
		return 0
	}
	page := poppler.page(p.document, int32(n))
	if page == 0 {
		return 0
	}
	defer c.unref(page)
	images := poppler.images(page)
	defer poppler.freeImages(images)

	var width, height, covered, largest float64
	var id int32
	for item := images; item != nil; item = item.next {
		area := math.Abs((item.image.x1 - item.image.x0) * (item.image.y1 - item.image.y0))
		covered += area
		if area > largest {
			largest, id = area, item.image.id
		}
	}
	poppler.size(page, &width, &height)
	if largest == 0 || covered < scanShare*width*height {
		return 0
	}
	surface := poppler.image(page, id)
	if surface == 0 {
		return 0
	}
	defer poppler.destroy(surface)
	return pictures{{float64(poppler.width(surface)) * float64(poppler.height(surface)), largest}}.resolution(largest)
}

func (p *scannedPDF) close() {
	if p.document != 0 {
		c.unref(p.document)
		p.document = 0
	}
}
