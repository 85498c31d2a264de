package degrade

import (
	"math"
	"slices"

	"foxing/internal/pixel"
	"foxing/page"
)

// colourJitter shifts each channel by its own offset, and sometimes changes the tone as well.
type colourJitter struct {
	Deviation float64 `yaml:"deviation" within:"0,255"` // of a channel's offset, in levels
	Retone    float64 `yaml:"retone" within:"0,1"`      // how often one of three changes of tone follows
	Jitter    float64 `yaml:"jitter" within:"0,0.9"`    // their greatest strength
}

func newColourJitter() effect { return &colourJitter{Deviation: 7.65, Retone: 0.5, Jitter: 0.2} }

// colour is red, green and blue from 0 to 255.
type colour [3]float64

// luma is the colour's grey level by ITU-R BT.601.
func (c colour) luma() float64 {
	return product(0.299, c[0]) + product(0.587, c[1]) + product(0.114, c[2])
}

// scaled returns gain × c + bias, clamped.
func (c colour) scaled(gain, bias float64) colour {
	for i, level := range c {
		c[i] = min(page.White, max(0, product(gain, level)+bias))
	}
	return c
}

// hueTurned moves the hue round the colour wheel, keeping HSV's saturation and value.
func (c colour) hueTurned(turns float64) colour {
	high := max(c[0], c[1], c[2])
	chroma := high - min(c[0], c[1], c[2])
	if chroma == 0 {
		return c
	}
	top := slices.Index(c[:], high)
	sixths := float64(2*top) + (c[(top+1)%3]-c[(top+2)%3])/chroma + product(6, turns)
	for i := range c {
		k := sixths + float64(17-2*i) // 5, 3 and 1, plus two turns to stay positive
		k -= float64(int(k) / 6 * 6)
		c[i] = high - product(chroma, max(0, min(k, 4-k, 1)))
	}
	return c
}

func (c *colourJitter) apply(j *job) bool {
	var offsets colour
	for i, name := range [...]string{"red", "green", "blue"} {
		offsets[i] = note(j, name, j.normal(0, c.Deviation*j.strength))
	}
	retone := c.drawTone(j)
	change := func(r, g, b uint8) colour {
		return retone(colour{float64(r) + offsets[0], float64(g) + offsets[1], float64(b) + offsets[2]}.scaled(1, 0))
	}

	switch {
	case j.Channels == 3:
		for rgb := range slices.Chunk(j.Pix, 3) {
			to := change(rgb[0], rgb[1], rgb[2]).rounded()
			copy(rgb, to[:])
		}
	case j.colour:
		var palette pixel.Palette
		for level := range palette {
			palette[level] = pixel.Pack(change(uint8(level), uint8(level), uint8(level)).rounded())
		}
		grey := j.redraw(3)
		pixel.Colourise(j.Pix, grey.Pix, &palette)
	default:
		var table [256]uint8
		for level := range table {
			table[level] = uint8(change(uint8(level), uint8(level), uint8(level)).luma() + 0.5)
		}
		pixel.Map(j.Pix, &table)
	}
	return true
}

func (c colour) rounded() [3]uint8 {
	return [3]uint8{uint8(c[0] + 0.5), uint8(c[1] + 0.5), uint8(c[2] + 0.5)}
}

// drawTone picks among the three changes that PHD's code takes from Albumentations: ColorJitter,
// RandomBrightnessContrast and RandomGamma.
func (c *colourJitter) drawTone(j *job) func(colour) colour {
	if j.random.Float64() >= c.Retone {
		return func(in colour) colour { return in }
	}
	jitter := min(product(c.Jitter, j.strength), 0.9)
	factor, shift := span(1-jitter, 1+jitter), span(-jitter, jitter)
	switch j.random.IntN(3) {
	case 0:
		brightness, contrast := j.uniform("brightness", factor), j.uniform("contrast", factor)
		saturation, hue := j.uniform("saturation", factor), j.uniform("hue", shift)
		pivot := min(page.White, product(brightness, meanLevel(j.Pix)))
		return func(in colour) colour {
			out := in.scaled(brightness, 0).scaled(contrast, product(1-contrast, pivot))
			return out.scaled(saturation, product(1-saturation, out.luma())).hueTurned(hue)
		}
	case 1:
		gain, bias := j.uniform("gain", factor), product(j.uniform("bias", shift), page.White)
		return func(in colour) colour { return in.scaled(gain, bias) }
	default:
		gamma := j.uniform("gamma", factor)
		var curve [256]float64
		for level := range curve {
			curve[level] = math.Round(page.White * math.Pow(float64(level)/page.White, gamma))
		}
		return func(in colour) colour {
			levels := in.rounded()
			return colour{curve[levels[0]], curve[levels[1]], curve[levels[2]]}
		}
	}
}

// meanLevel estimates the mean from every seventh byte, which visits all channels alike.
func meanLevel(pixels []uint8) float64 {
	sum, count := 0, 0
	for i := 0; i < len(pixels); i += 7 {
		sum += int(pixels[i])
		count++
	}
	return float64(sum) / float64(count)
}
