package glyph

import (
	"slices"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype/tables"
	"github.com/go-text/typesetting/harfbuzz"
)

// contextRules are the rules of a font that can look at more than two glyphs. Each is kept as a
// pair of neighbours without which it cannot apply.
type contextRules struct {
	ligatures []tables.LigatureSubs
	chains    []chain
	firsts    []tables.Coverage // the glyphs at which these or composition can start
	kerners   []tables.Coverage // and those at which kerning can
	kerned    bool              // by an old "kern" table
	always    bool              // Apple's state machines, which are not looked into
}

type chain struct{ first, second tables.Coverage } // a nil second stands for any glyph

// defaultFeatures are those that a shaper applies to alphabets. "ccmp" is left out, as its
// contexts are combining marks, which no pair accepts.
var defaultFeatures = []string{"liga", "clig", "rlig", "calt", "rclt", "locl", "kern", "dist", "curs"}

func newContextRules(f *font.Font, switched []harfbuzz.Feature) contextRules {
	features := slices.Clone(defaultFeatures)
	for _, feature := range switched {
		features = append(features, feature.Tag.String())
	}
	rules := contextRules{always: len(f.Morx) > 0 || len(f.Kerx) > 0, kerned: len(f.Kern) > 0}
	for _, i := range defaultLookups(f.GSUB.Layout, len(f.GSUB.Lookups), append(features, "ccmp")) {
		for _, subtable := range f.GSUB.Lookups[i].Subtables {
			if _, single := subtable.(tables.SingleSubs); !single {
				rules.firsts = append(rules.firsts, subtable.Cov())
			}
		}
	}
	for _, i := range defaultLookups(f.GSUB.Layout, len(f.GSUB.Lookups), features) {
		for _, subtable := range f.GSUB.Lookups[i].Subtables {
			switch subtable := subtable.(type) {
			case tables.LigatureSubs:
				rules.ligatures = append(rules.ligatures, subtable)
			case tables.ChainedContextualSubs:
				rules.addChain(subtable.Data, subtable.Cov())
			case tables.ContextualSubs, tables.ReverseChainSingleSubs:
				rules.addChain(nil, subtable.Cov())
			}
		}
	}
	for _, i := range defaultLookups(f.GPOS.Layout, len(f.GPOS.Lookups), features) {
		for _, subtable := range f.GPOS.Lookups[i].Subtables {
			if _, pair := subtable.(tables.PairPos); pair {
				rules.kerners = append(rules.kerners, subtable.Cov())
				continue
			}
			rules.firsts = append(rules.firsts, subtable.Cov())
			switch subtable := subtable.(type) {
			case tables.ChainedContextualPos:
				rules.addChain(subtable.Data, subtable.Cov())
			case tables.ContextualPos, tables.CursivePos:
				rules.addChain(nil, subtable.Cov())
			}
		}
	}
	return rules
}

// addChain notes a contextual rule that begins at one of the glyphs of start. Only the usual
// format is looked into for its neighbours.
func (c *contextRules) addChain(rule any, start tables.Coverage) {
	var context tables.ChainedSequenceContextFormat3
	switch rule := rule.(type) {
	case tables.ChainedContextualSubs3:
		context = tables.ChainedSequenceContextFormat3(rule)
	case tables.ChainedContextualPos3:
		context = tables.ChainedSequenceContextFormat3(rule)
	}
	switch onward := slices.Concat(context.InputCoverages, context.LookaheadCoverages); {
	case len(onward) > 1:
		c.chains = append(c.chains, chain{start, onward[1]})
	case len(context.BacktrackCoverages) > 0:
		c.chains = append(c.chains, chain{context.BacktrackCoverages[0], start})
	default:
		c.chains = append(c.chains, chain{first: start})
	}
}

// defaultLookups lists what is applied to text of no particular language.
func defaultLookups(layout font.Layout, count int, features []string) (lookups []uint16) {
	for _, script := range layout.Scripts {
		if script.DefaultLangSys == nil {
			continue
		}
		for _, i := range script.DefaultLangSys.FeatureIndices {
			if int(i) < len(layout.Features) && slices.Contains(features, layout.Features[i].Tag.String()) {
				lookups = append(lookups, layout.Features[i].LookupListIndices...)
			}
		}
	}
	slices.Sort(lookups)
	return slices.DeleteFunc(slices.Compact(lookups), func(i uint16) bool { return int(i) >= count })
}

// looksFurther reports whether a rule that these neighbours allow may need a third glyph.
func (c *contextRules) looksFurther(first, second uint16) bool {
	for _, chain := range c.chains {
		if covers(chain.first, first) && covers(chain.second, second) {
			return true
		}
	}
	for _, subtable := range c.ligatures {
		if i, ok := subtable.Coverage.Index(first); ok && i < len(subtable.LigatureSets) {
			for _, ligature := range subtable.LigatureSets[i].Ligatures {
				if rest := ligature.ComponentGlyphIDs; len(rest) > 0 && rest[0] == second {
					return true
				}
			}
		}
	}
	return c.always
}

// starts reports whether any rule that involves a glyph's neighbours can start at it, kerning apart.
func (c *contextRules) starts(id uint16) bool { return c.always || anyCovers(c.firsts, id) }

// kerns reports whether the next glyph may be moved nearer to this one.
func (c *contextRules) kerns(id uint16) bool { return c.kerned || anyCovers(c.kerners, id) }

func anyCovers(coverages []tables.Coverage, id uint16) bool {
	return slices.ContainsFunc(coverages, func(coverage tables.Coverage) bool { return covers(coverage, id) })
}

func covers(coverage tables.Coverage, id uint16) bool {
	if coverage == nil {
		return true
	}
	_, ok := coverage.Index(id)
	return ok
}
