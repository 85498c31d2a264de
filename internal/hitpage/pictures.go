package hitpage

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"math"
	"slices"
	"sync"

	"foxing/internal/files"
	"foxing/internal/pixel"
	"foxing/internal/textindex"
	"foxing/internal/vips"
	"foxing/page"
	"foxing/scan/archive"
)

const (
	// sharpHeight is the most pixels that a picture gives the height of a usual word: enough for a dense screen.
	sharpHeight = 32
	// keptPages are held decoded, and no more are decoded at once.
	keptPages = 4
)

// Pictures cuts pictures from the scans of indexed pages. It is safe for concurrent use.
type Pictures struct {
	slots chan struct{}

	mutex     sync.Mutex
	recent    []decoded // the latest last
	checksums map[string]func() (string, error)
}

type decoded struct {
	key   string
	image func() (page.Image, error)
}

// NewPictures returns a source of pictures that has read nothing yet.
func NewPictures() *Pictures {
	return &Pictures{slots: make(chan struct{}, keptPages), checksums: map[string]func() (string, error){}}
}

// wordHeight returns that of a page's median word.
func wordHeight(p *textindex.Page) float64 {
	heights := []int32{1}
	for _, word := range p.Words {
		heights = append(heights, word.Box.Y1-word.Box.Y0)
	}
	slices.Sort(heights)
	return float64(max(heights[len(heights)/2], 1))
}

// scale returns the pixels of a picture for each of the page's.
func scale(p *textindex.Page) float64 {
	const mostPixels, longestSide = 60e6, 30000 // that browsers show
	width, height := float64(max(p.Width, 1)), float64(max(p.Height, 1))
	return min(1, sharpHeight/wordHeight(p), math.Sqrt(mostPixels/width/height), longestSide/max(width, height))
}

// Cut returns a part of a page.
func (c *Pictures) Cut(p *textindex.Page, box page.Box) (page.Image, error) {
	whole, err := c.page(p)
	if err != nil {
		return page.Image{}, err
	}
	across, down := float64(whole.Width)/float64(p.Width), float64(whole.Height)/float64(p.Height)
	from := page.Bounds([]page.Point{
		{X: float32(float64(box.X0) * across), Y: float32(float64(box.Y0) * down)},
		{X: float32(float64(box.X1) * across), Y: float32(float64(box.Y1) * down)},
	}).Intersect(whole.Bounds())
	if from.Empty() {
		return page.Image{}, fmt.Errorf("%s: the passage lies outside the image", p.Caption())
	}
	shrink := min(1, scale(p)/across)
	im := page.NewImage(max(1, int(float64(from.X1-from.X0)*shrink)), max(1, int(float64(from.Y1-from.Y0)*shrink)), whole.Channels)
	new(pixel.Resizer).Resize(im, whole, from)
	return im, nil
}

// Opening returns the picture of a hit's beginning, no taller than it is wide.
func (c *Pictures) Opening(hit textindex.Hit) (page.Image, error) {
	box := wholeOf(hit.Page)
	if frames := framesOf(hit); len(frames) > 0 {
		box = slices.MaxFunc(frames, func(a, b page.Box) int { return int(a.Y1 - a.Y0 - (b.Y1 - b.Y0)) })
	}
	box.Y1 = min(box.Y1, box.Y0+box.X1-box.X0)
	return c.Cut(hit.Page, box)
}

func (c *Pictures) jpeg(p *textindex.Page, box page.Box) ([]byte, error) {
	im, err := c.Cut(p, box)
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	err = jpeg.Encode(&data, im.Std(), &jpeg.Options{Quality: 75})
	return data.Bytes(), err
}

func (c *Pictures) page(p *textindex.Page) (page.Image, error) {
	if err := c.check(p); err != nil {
		return page.Image{}, err
	}
	d := decoded{fmt.Sprintln(p.Path, p.Checksum, p.Number), sync.OnceValues(func() (page.Image, error) { return decode(p) })}
	c.slots <- struct{}{}
	defer func() { <-c.slots }()
	c.mutex.Lock()
	if i := slices.IndexFunc(c.recent, func(other decoded) bool { return other.key == d.key }); i >= 0 {
		d = c.recent[i]
		c.recent = slices.Delete(c.recent, i, i+1)
	} else if len(c.recent) == keptPages {
		c.recent = slices.Delete(c.recent, 0, 1)
	}
	c.recent = append(c.recent, d)
	c.mutex.Unlock()
	return d.image()
}

// check fails unless the scan is still the file that was indexed. It reads each version of a file once.
func (c *Pictures) check(p *textindex.Page) error {
	info, err := files.At(p.Path).Stat()
	if err != nil {
		return fmt.Errorf("the pictures come from the scans; if they have moved, run `scans index` on them again: %w", err)
	}
	key := fmt.Sprintln(p.Path, files.Identity(p.Path), info.Size(), info.ModTime())
	c.mutex.Lock()
	if c.checksums[key] == nil {
		c.checksums[key] = sync.OnceValues(func() (string, error) { return archive.Checksum(p.Path) })
	}
	checksum := c.checksums[key]
	c.mutex.Unlock()
	sum, err := checksum()
	if err == nil && sum != p.Checksum {
		err = fmt.Errorf("%s has changed since it was indexed; run `scans index` again", p.Path)
	}
	return err
}

func decode(p *textindex.Page) (im page.Image, _ error) {
	file, err := vips.Open(p.Path, vips.Options{MaxMegapixels: max(vips.DefaultMaxMegapixels, 1+float64(p.Width)*float64(p.Height)/1e6)})
	if err != nil {
		return im, err
	}
	defer file.Close()
	if p.Number < 1 || p.Number > file.Pages() {
		return im, fmt.Errorf("%s has no page %d", p.Path, p.Number)
	}
	err = file.DecodeReduced(p.Number-1, int(-math.Log2(scale(p))), &im)
	return im, err
}
