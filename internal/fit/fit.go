// Package fit writes a recipe whose pages look like a collection of scans. It needs no labels.
//
//	survey     a reader finds the lines and letters of some pages, and windows are cut from them
//	faces      the nearest faces, and fonts of the scans' own letters
//	setting    the size of the type, its pitch and its columns
//	look       what is measured in a window
//	ageing     the effects, and which of their settings are open
//	search     those settings are moved until synthetic windows measure like the real ones
//	document   the recipe's text
//	sheet      real and synthetic windows side by side
package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"foxing/internal/files"
	"foxing/internal/option"
	"foxing/internal/plural"
	"foxing/ocr"
	"foxing/scan"
)

// Shape is what a page of the recipe shows.
type Shape string

// The shapes.
const (
	Column Shape = "column" // a piece of one column, at the resolution of the scans
	Crop   Shape = "crop"   // a column made as wide as a crop of package layout/crop
	Page   Shape = "page"   // a whole page, at the resolution of the scans
)

// Options say which scans to fit, and where the results go.
type Options struct {
	scan.Input
	Model     ocr.Model
	Shape     Shape    // the default is Column
	Pages     int      // the most that are looked at, spread evenly over the scans
	Fonts     []string // folders, files or families to choose from; none means those of the presets
	Text      []string // to set while fitting; none means what was read in the scans
	NoLetters bool     // take no letters from the scans

	// Out is the recipe's file. Its fonts and its sheet go beside it, as .ttc and .png.
	Out       string
	Overwrite bool // also replace Foxing's files that were edited since
	Workers   int

	Progress io.Writer // progress and the closing summary; nil for none
	Warnings io.Writer // nil for none
}

// Check reports a setting that cannot work.
func (o Options) Check() error {
	switch ending := strings.ToLower(filepath.Ext(o.Out)); {
	case ending != ".yaml" && ending != ".yml" || !files.At(o.Out).OnDisk():
		return option.Errorf("{Out|--out} is %q; it must name a file on this machine that ends in .yaml", o.Out)
	case o.Shape != "" && o.Shape != Column && o.Shape != Crop && o.Shape != Page:
		return option.Errorf("{Shape|--shape} is %q; it must be column, crop or page", o.Shape)
	case o.Pages < 1 || o.Pages > mostPages:
		return option.Errorf("{Pages|--pages} is %d; it must be from 1 to %d", o.Pages, mostPages)
	}
	return nil
}

const mostPages = 100

// beside returns the name of another of the results.
func (o Options) beside(ending string) string {
	return strings.TrimSuffix(o.Out, filepath.Ext(o.Out)) + ending
}

const fontsEnding, sheetEnding = ".ttc", ".png"

// Run fits a recipe, and writes it with its fonts and its sheet. It counts the pages that it used
// and those that it set aside. The same scans and options give the same files.
func Run(ctx context.Context, o Options) (scan.Summary, error) {
	if err := o.Check(); err != nil {
		return scan.Summary{}, err
	}
	o.Shape, o.Warnings = cmp.Or(o.Shape, Column), cmp.Or(o.Warnings, io.Discard)
	scans, err := o.Find()
	if err != nil {
		return scan.Summary{}, err
	}
	guard := &files.Guard{ReplaceEdited: o.Overwrite, Inputs: slices.Concat(o.Text, o.Fonts)}
	scans, err = o.withoutOwnSheet(scans, guard)
	if err != nil {
		return scan.Summary{}, err
	}
	if err := errors.Join(guard.Check(o.Out), guard.Check(o.beside(sheetEnding)), guard.Check(o.beside(fontsEnding))); err != nil {
		return scan.Summary{}, err
	}
	candidates, err := openCandidates(o.Fonts, filepath.Dir(o.Out))
	if err != nil {
		return scan.Summary{}, err
	}
	seen, err := o.survey(ctx, scans)
	if err != nil {
		return seen.Summary, err
	}
	shop, err := o.openShop(ctx, seen, candidates)
	if err != nil {
		return seen.Summary, err
	}
	defer shop.close()
	fitted, err := shop.search(ctx, o, seen.windows())
	if err != nil {
		return seen.Summary, err
	}
	if err := o.write(guard, shop, seen, fitted); err != nil {
		return seen.Summary, err
	}
	if o.Progress != nil {
		fmt.Fprintf(o.Progress, "%s: fitted to %s\n%s\nlook at %s, which has real and synthetic print side by side\n",
			o.Out, plural.Count(seen.Pages, "pages"), strings.Join(shop.findings(), "\n"), o.beside(sheetEnding))
	}
	return seen.Summary, nil
}

// write saves the recipe last, so that it never names fonts that are not there.
func (o Options) write(guard *files.Guard, shop *shop, seen *collection, fitted ageing) error {
	picture, err := shop.sheet(seen.windows(), fitted)
	if err != nil {
		return err
	}
	text, err := shop.document(o, seen.Pages, fitted)
	if err != nil {
		return err
	}
	if err := files.At(files.Dir(o.Out)).MkdirAll(); err != nil {
		return err
	}
	if shop.letters == nil {
		err = guard.Remove(o.beside(fontsEnding))
	} else {
		err = guard.Write(o.beside(fontsEnding), shop.letters)
	}
	if err != nil {
		return err
	}
	if err := guard.Write(o.beside(sheetEnding), picture); err != nil {
		return err
	}
	return guard.Write(o.Out, text)
}
