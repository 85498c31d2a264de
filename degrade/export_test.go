package degrade

import "foxing/page"

// Em is the size of the type on a page, as the effects judge it.
func Em(p *page.Page) float64 { return (&job{Page: p}).em() }
