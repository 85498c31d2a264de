package degrade_test

import (
	"fmt"

	"foxing/degrade"
	"foxing/page"
)

func Example() {
	blur, _ := degrade.NewStep("blur")
	p := page.Page{Image: page.NewImage(5, 5, 1)}
	p.Row(2)[2] = 0

	degrade.New([]degrade.Step{blur}, 1).Apply(&p, 0, 0)
	fmt.Printf("%d %v\n", p.Row(2), p.Effects)
	// Output: [255 223 191 223 255] [{blur [{passes 1}]}]
}

// damp darkens the page towards its foot.
type damp struct {
	Darkness degrade.Range[float64] `within:"0,1" yaml:"darkness"` // at the foot
}

func (d *damp) Apply(c *degrade.Canvas) bool {
	darkness := min(c.Amount("darkness", d.Darkness), 1)
	for y := range c.Height {
		light := 1 - darkness*float64(y+1)/float64(c.Height)
		for x, level := range c.Row(y) {
			c.Row(y)[x] = uint8(float64(level) * light)
		}
	}
	return true
}

func ExampleStepOf() {
	step := degrade.StepOf("damp", &damp{Darkness: degrade.Range[float64]{Low: 0.5, High: 0.5}})
	var p page.Page
	p.Reset(1, 4)

	degrade.New([]degrade.Step{step}, 1).Apply(&p, 0, 0)
	fmt.Printf("%d %v\n", p.Pix, p.Effects)
	// Output: [223 191 159 127] [{damp [{darkness 0.5}]}]
}
