package sheet

import (
	"image"
	"image/color"
	"image/draw"

	"foxing/layout"
)

// Transcript returns a picture of a page's size, with the text of each line where that line is.
func Transcript(l *layout.Layout) (image.Image, error) {
	p, err := newPen()
	if err != nil {
		return nil, err
	}
	picture := image.NewRGBA(image.Rect(0, 0, int(l.Width), int(l.Height)))
	draw.Draw(picture, picture.Rect, image.NewUniform(color.Black), image.Point{}, draw.Src)
	for _, region := range l.TextRegions() {
		for _, line := range region.Lines {
			box := line.Box()
			top := int(box.Y0+box.Y1-captionHeight) / 2
			if room := image.Rect(max(int(box.X0), 0), top, picture.Rect.Dx(), top+captionHeight); line.Text != "" && !room.Empty() {
				if err := p.write(picture, room, line.Text); err != nil {
					return nil, err
				}
			}
		}
	}
	return picture, nil
}
