package degrade_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"testing"

	"foxing/degrade"
	"foxing/internal/pixel"
	"foxing/internal/testenv"
	"foxing/page"
)

// openCV returns the value of a Python expression in the grey image im.
func openCV(t *testing.T, im page.Image, expression string) []uint8 {
	t.Helper()
	script := fmt.Sprintf(`import sys, cv2, numpy as np
im = np.frombuffer(sys.stdin.buffer.read(), np.uint8).reshape(%d, %d)
sys.stdout.buffer.write((%s).astype(np.uint8).tobytes())`, im.Height, im.Width, expression)
	command := exec.CommandContext(t.Context(), testenv.Program(t, "python3"), "-c", script)
	var messages bytes.Buffer
	command.Stdin, command.Stderr = bytes.NewReader(im.Pix), &messages
	out, err := command.Output()
	testenv.Need(t, !bytes.Contains(messages.Bytes(), []byte("ModuleNotFoundError")), "OpenCV for Python")
	if err != nil {
		t.Fatalf("%v: %s", err, &messages)
	}
	return out
}

func TestEffectsMatchOpenCV(t *testing.T) {
	for _, c := range []struct {
		step, expression string
		tolerance        int
	}{
		{"effect: blur", "cv2.GaussianBlur(im, (3, 3), 0)", 0},
		{
			"effect: bleed_through, opacity: 0.8, deviation: 0, shift: 4",
			"cv2.addWeighted(im, 0.8, np.pad(im[:-4, :3:-1], ((4, 0), (4, 0)), constant_values=255), 0.2, 0)", 1,
		},
		// Both round positions, together by up to 3/128 of a pixel on each axis, and edges here are sheer.
		{"effect: rotation, degrees: 4", "cv2.warpAffine(im, cv2.getRotationMatrix2D((99.5, 60), 4, 1), (200, 121), borderValue=255)", 12},
	} {
		p := printed(200, 121, 1)
		want := openCV(t, p.Image, c.expression)
		degrade.New(steps(t, "[{"+c.step+"}]"), 1).Apply(p, 0, 0)
		for i, level := range p.Pix {
			if miss := int(level) - int(want[i]); max(miss, -miss) > c.tolerance {
				t.Errorf("%s: pixel %d is %d, in OpenCV %d", c.step, i, level, want[i])
				break
			}
		}
	}
}

func TestStainsAreEnlargedAsByOpenCV(t *testing.T) {
	const cells, size = 100, 237
	mask, r := page.NewImage(cells, cells, 1), rand.New(rand.NewPCG(1, 2))
	for i := range mask.Pix {
		if r.IntN(cells) < 2*(i/cells) {
			mask.Pix[i] = 0
		}
	}
	want := openCV(t, mask, fmt.Sprintf("255 * (cv2.resize(im, (%d, %[1]d), interpolation=cv2.INTER_CUBIC) > 0)", size))
	var stencil pixel.Stencil
	stencil.Enlarge(mask.Pix, cells, cells, size)
	wrong := 0
	for y := range size {
		row := stencil.Row(y)
		if row == nil {
			row = make([]uint8, size)
		}
		for x, level := range row {
			if level != want[y*size+x] {
				wrong++
			}
		}
	}
	t.Logf("%d of %d pixels differ", wrong, len(want))
	if wrong > len(want)/1000 {
		t.Error("that is more than rounding explains")
	}
}
