package detect

import "slices"

// reversedText returns the white letters in an area, and the black panel that they fill.
func (d *Detector) reversedText(s *sheet, area box) (letters []blob, panel box) {
	runs := d.runsBeside(area)
	var white []run
	for i := 1; i < len(runs); i++ {
		if a, b := runs[i-1], runs[i]; a.y == b.y && int(a.x1) > area.x0 && int(b.x0) < area.x1 {
			white = append(white, run{a.y, a.x1, b.x0})
		}
	}
	holes, inRows, level := new(Detector).connect(white), 0, 0
	for _, r := range s.rowsOfBlobs(holes, s.couldBeLetters) {
		if r.isText(s) && r.feet >= 2 && 2*r.tight > r.links() {
			panel, level = panel.union(r.box), level+r.feet
			for _, i := range r.members {
				holes[i].inRow, inRows = true, inRows+holes[i].ink
			}
		}
	}
	black := 0
	for _, r := range runs {
		black += r.box().within(panel).area()
	}
	if level < fewestInAWord || 2*black < panel.area() || 2*inRows < panel.area()-black {
		return nil, box{}
	}
	if panel = panel.grown(s.px(2), s.px(1)).within(area); 3*panel.area() > area.area() {
		panel = area
	}
	return slices.DeleteFunc(holes, func(b blob) bool { return b.union(panel) != panel || !s.couldBeLetters(b) || s.isSparse(b) }), panel
}

// isPanel makes an inset of any white type on black in an area, and reports whether the area is no more than that.
func (d *Detector) isPanel(s *sheet, area box) bool {
	if area.height() < s.px(2) {
		return false
	}
	letters, panel := d.reversedText(s, area)
	if len(letters) > 0 {
		n := s.newInset(panel, letters, 0)
		n.sheet.across, n.sheet.down, n.reversed = nil, nil, true
		n.setSize()
		s.insets = append(s.insets, n)
	}
	return panel == area
}
