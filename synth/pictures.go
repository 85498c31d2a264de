package synth

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"foxing/internal/chance"
	"foxing/internal/pixel"
	"foxing/internal/vips"
	"foxing/page"
	"foxing/synth/fonts"
	"foxing/synth/internal/picture"
)

// The user's pictures are held in memory, at half a megabyte each. A screen shows no more than that.
const maxPictures, pictureSide = 1000, 768

// readPictures returns the images under a folder in grey, with what identifies them.
func readPictures(folder string) (pictures []page.Image, files []fonts.File, _ error) {
	err := filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && vips.IsImageExtension(strings.ToLower(filepath.Ext(path))) {
			files = append(files, fonts.File{Name: entry.Name(), Path: path})
		}
		return err
	})
	switch {
	case err != nil:
		return nil, nil, fmt.Errorf("pictures: %w", err)
	case len(files) == 0 || len(files) > maxPictures:
		return nil, nil, fmt.Errorf("%s holds %d pictures; it must hold from 1 to %d, such as JPEG, PNG or TIFF files", folder, len(files), maxPictures)
	}
	var resizer pixel.Resizer
	for i, file := range files {
		data, err := os.ReadFile(file.Path)
		if err != nil {
			return nil, nil, err
		}
		whole, err := vips.Read(file.Path, vips.Options{Grey: true})
		if err != nil {
			return nil, nil, err
		}
		longer := max(whole.Width, whole.Height, pictureSide)
		small := page.NewImage(max(whole.Width*pictureSide/longer, 1), max(whole.Height*pictureSide/longer, 1), 1)
		resizer.Resize(small, whole, whole.Bounds())
		pictures, files[i].SHA256 = append(pictures, small), fmt.Sprintf("%x", sha256.Sum256(data))
	}
	return pictures, files, nil
}

// illustration adds a picture with a caption.
func (t *Typesetter) illustration(frame *column) {
	const captionChance, captionWords = 0.8, 8
	if t.picture(frame, chance.Uniform(t.random, 0.6, 1)) && t.happens(captionChance) {
		caption := t.plain(t.excerpt(chance.Between(t.random, 2, captionWords)), smallerType)
		if caption.Centre = true; t.happens(0.5) {
			caption.stress(Span{0, len(caption.Text)})
		}
		t.put(page.Caption, caption, frame)
	}
}

// picture prints one across a share of a column, and reports whether there was room.
func (t *Typesetter) picture(frame *column, share float64) bool {
	g := &t.galley
	var shown page.Image
	shape := chance.Uniform(t.random, 0.65, 1.2)
	if own := t.source.pictures; len(own) > 0 {
		shown = pick(t, own)
		shape = float64(shown.Height) / float64(shown.Width)
	} else {
		shown = t.press.Scene(t.random)
	}
	white, measure := times(g.size, ruleClearance), t.measure(frame)
	// A clipping keeps some text.
	height := min(times(float64(measure), share*shape), t.room(frame)-times(g.size, 2), g.page.Height*3/5)
	width := min(times(float64(height), 1/shape), measure)
	if min(width, height) < times(g.size, 3) {
		return false
	}
	box := boxAt(frame.left+(measure-width)/2, frame.top+white, width, height)
	const leastPitch = 44 // a finer screen would be grey mud
	screen := picture.Screen{Engraved: t.happens(0.5), Pitch: max(times(g.size, chance.Uniform(t.random, 3, 4.5)), leastPitch)}
	t.press.Print(g.page.Image, box, shown, screen)
	if t.happens(0.5) {
		for _, side := range sidesOf(box, ruleWeight(g.size)) {
			t.blacken(side)
		}
	}
	g.page.AddPicture(box)
	frame.top, frame.baseline, frame.started = int(box.Y1)+white+t.source.style.Gap, 0, true
	return true
}
