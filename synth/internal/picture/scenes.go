package picture

import (
	"math/rand/v2"

	"foxing/internal/chance"
	"foxing/page"
)

// side is that of a scene. The screen hides how coarse it is.
const side = 160

// Scene draws a portrait, a street, a ship or a landscape, which is valid until the next call.
func (p *Press) Scene(random *rand.Rand) page.Image {
	p.canvas.Reshape(side, side, 1)
	c := canvas{p.canvas, random}
	[...]func(){c.portrait, c.portrait, c.street, c.ship, c.landscape}[random.IntN(5)]()
	return p.canvas
}

type canvas struct {
	page.Image
	random *rand.Rand
}

func (c canvas) between(low, high int) int { return chance.Between(c.random, low, high) }

// shape paints rows about a middle, each as wide as reach says, in a tone that darkens to the right.
func (c canvas) shape(middle, top, bottom, tone, shade int, reach func(y int) int) {
	for y := max(top, 0); y < min(bottom, side); y++ {
		half, row := reach(y), c.Row(y)
		for x := max(middle-half, 0); x < min(middle+half, side); x++ {
			row[x] = uint8(min(max(tone-shade*(x-middle)/half, 0), page.White))
		}
	}
}

func (c canvas) block(middle, top, half, height, tone, shade int) {
	c.shape(middle, top, top+height, tone, shade, func(int) int { return half })
}

// taper paints a shape with straight sides, given half of its width at the top and at the foot.
func (c canvas) taper(middle, top, height, above, below, tone, shade int) {
	c.shape(middle, top, top+height, tone, shade, func(y int) int { return above + (below-above)*(y-top)/height })
}

func (c canvas) oval(x, y, across, down, tone, shade int) {
	c.shape(x, y-down, y+down, tone, shade, func(row int) int {
		half := across
		for half*half*down*down > across*across*(down*down-(row-y)*(row-y)) {
			half--
		}
		return half
	})
}

func (c canvas) sky() {
	darkness := c.between(20, 90)
	for y := range side {
		c.block(side/2, y, side/2, 1, page.White-darkness*(side-y)/side, 0)
	}
	for range 9 {
		c.oval(c.between(0, side), c.between(15, 65), c.between(10, 30), c.between(3, 8), c.between(215, 255), 15)
	}
}

func (c canvas) portrait() {
	x, y, wide, hair, coat := c.between(72, 88), c.between(52, 62), c.between(19, 23), c.between(25, 130), c.between(25, 100)
	c.block(side/2, 0, side/2, side, c.between(130, 250), -40)
	c.oval(x, y+100, 62, 62, coat, 35)
	c.block(x, y+20, 11, 24, 160, 55)
	c.taper(x, y+38, 44, 15, 2, 245, 15) // the shirt
	c.taper(x, y+42, 20, 4, 2, 30, 0)
	c.oval(x, y-8, wide+4, 28, hair, 30)
	c.oval(x, y+3, wide, 28, 195, 55)
	look := x + c.between(-4, 2)
	for _, eye := range [...]int{look - 9, look + 9} {
		c.oval(eye, y-2, 7, 4, 135, 10)
		c.oval(eye, y-6, 6, 1, hair/2, 0)
		c.oval(eye, y-1, 3, 2, 25, 0)
	}
	c.taper(look+1, y-1, 12, 1, 4, 165, 70)
	if c.random.IntN(3) == 0 {
		c.oval(x, y+26, wide-5, 13, hair, 30)
	}
	c.oval(look, y+17, c.between(6, 12), c.between(1, 3), hair/2+20, 10)
}

func (c canvas) street() {
	c.sky()
	ground := c.between(105, 118)
	for left := -c.between(0, 15); left < side; {
		half, height, tone := c.between(12, 30), c.between(30, 72), c.between(110, 215)
		c.block(left+half, ground-height, half, height, tone, 30)
		roof := c.between(5, 22)
		c.taper(left+half, ground-height-roof, roof, c.between(0, half), half+1, tone/3, 20)
		for y := ground - height + 4; y < ground-8; y += 11 {
			for x := left + 6; x < left+2*half-4; x += 8 {
				c.block(x, y, 2, 7, 30, 0)
			}
		}
		left += 2*half + c.between(0, 3)
	}
	c.block(side/2, ground, side/2, side, c.between(150, 210), 30)
	for range 8 { // people
		x, y := c.between(0, side), ground+c.between(0, 12)
		c.oval(x, y, 2, 6, 30, 0)
	}
}

func (c canvas) ship() {
	c.sky()
	x, sea := c.between(70, 90), c.between(88, 98)
	c.block(side/2, sea, side/2, side, 150, 20)
	for mast := x - 28; mast <= x+28; mast += 28 {
		height := c.between(52, 68)
		c.block(mast, sea-height, 1, height, 20, 0)
		for tier := range 3 {
			c.taper(mast, sea-height+5+tier*(height-8)/3, height/4, 5+2*tier, 8+2*tier, 165, 75)
		}
	}
	c.taper(x, sea-2, 14, 52, 42, 35, 20)
	for range 70 {
		c.oval(c.between(0, side), c.between(sea+11, side), c.between(4, 14), 1, c.between(50, 250), 20)
	}
}

func (c canvas) landscape() {
	c.sky()
	for ridge := range 6 {
		c.oval(c.between(0, side), 115+9*ridge, c.between(60, 120), c.between(35, 55), c.between(120, 200), 45)
	}
	for range c.between(2, 5) {
		x, y := c.between(0, side), c.between(85, 125)
		c.block(x, y-12, 1, 18, 30, 0)
		for range 14 {
			c.oval(x+c.between(-9, 9), y-c.between(8, 32), c.between(3, 6), c.between(3, 5), c.between(30, 120), 30)
		}
	}
}
