package pixel

import "math"

// luminanceSteps is table K.1 of the JPEG standard, ITU-T T.81.
var luminanceSteps = [8][8]int{
	{16, 11, 10, 16, 24, 40, 51, 61},
	{12, 12, 14, 19, 26, 58, 60, 55},
	{14, 13, 16, 24, 40, 57, 69, 56},
	{14, 17, 22, 29, 51, 87, 80, 62},
	{18, 22, 37, 56, 68, 109, 103, 77},
	{24, 35, 55, 64, 81, 104, 113, 92},
	{49, 64, 78, 87, 103, 121, 120, 101},
	{72, 92, 95, 98, 112, 100, 103, 99},
}

// Quantiser does to a plane what saving it as a JPEG would. The zero value is ready.
type Quantiser struct {
	// The assembly knows the layout of these three. Coefficients are in sixteenths of a level.
	passes             [4][8][8][2]int16 // the DCT twice, then its inverse twice; each weight is doubled
	reciprocals, steps [8][Block]int16

	strip []uint8
}

// Apply changes a plane in place. Quality is libjpeg's, from 1 to 100.
func (q *Quantiser) Apply(plane []uint8, width, quality int) {
	q.prepare(quality)
	height, padded := len(plane)/width, roundUp(width, Block)
	q.strip = resized(q.strip, 8*padded)
	for top := 0; top < height; top += 8 {
		for y := range 8 {
			row := q.strip[y*padded:][:padded]
			for x := copy(row, plane[min(top+y, height-1)*width:][:width]); x < padded; x++ {
				row[x] = row[width-1]
			}
		}
		if accelerated {
			quantiseAVX2(q.strip, padded, &q.passes[0][0][0][0])
		} else {
			for x := 0; x < width; x += 8 {
				q.block(q.strip[x:], padded)
			}
		}
		for y := range min(8, height-top) {
			copy(plane[(top+y)*width:][:width], q.strip[y*padded:])
		}
	}
}

func (q *Quantiser) prepare(quality int) {
	percent := 200 - 2*quality
	if quality < 50 {
		percent = 5000 / quality
	}
	for k, row := range luminanceSteps {
		for n, step := range row {
			step = min(max((step*percent+50)/100, 1), 255)
			for _, lane := range [...]int{n, n + 8} {
				q.steps[k][lane], q.reciprocals[k][lane] = int16(16*step), int16(fixed(1/float64(step), 1<<15))
			}
			basis := math.Cos(float64((2*n+1)*k)*math.Pi/16) / 2
			if k == 0 {
				basis /= math.Sqrt2
			}
			weight := int16(fixed(basis, 1<<15))
			pair := [2]int16{weight, weight}
			q.passes[0][k][n], q.passes[1][k][n], q.passes[2][n][k], q.passes[3][n][k] = pair, pair, pair, pair
		}
	}
}

func (q *Quantiser) block(pixels []uint8, stride int) {
	var values [8][8]int16
	for i := range 64 {
		values[i/8][i%8] = (int16(pixels[i/8*stride+i%8]) - 128) << 4
	}
	for pass := range q.passes {
		var turned [8][8]int16
		for k, weights := range &q.passes[pass] {
			for x := range 8 {
				sum := 0
				for n := range weights {
					sum += times(int(values[n][x]), int(weights[n][0]))
				}
				if turned[x][k] = int16(sum); pass == 1 {
					turned[x][k] = int16(times(int(turned[x][k])*int(q.reciprocals[x][k])>>16, 1<<12)) * q.steps[x][k]
				}
			}
		}
		values = turned
	}
	for i := range 64 {
		pixels[i/8*stride+i%8] = clamped(128 + times(int(values[i/8][i%8]), 1<<11))
	}
}
