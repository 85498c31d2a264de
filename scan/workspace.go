package scan

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"foxing/internal/files"
	"foxing/scan/archive"
)

// workspace is a METS file that is to list layouts.
type workspace struct {
	source, folder string         // the user's METS file, and the folder of the one to be written
	layouts        map[int]string // by the numbers of their pages
}

// imageBase returns the folder from which a page's layout file names its image. OCR-D counts from the
// METS file and Kraken from the layout file, so a copy of the METS file goes beside the layouts.
func (o LayoutOptions) imageBase(scan archive.Scan, layoutFile string) string {
	if o.AddToMETS && scan.METS.File != "" {
		return files.Dir(scan.METS.File)
	}
	return files.Dir(layoutFile)
}

// workspaces groups the layouts that Foxing has written for scans in METS files, corrected or not.
func (o LayoutOptions) workspaces(scans []archive.Scan) (all []workspace, _ error) {
	ours, numbers := files.Guard{ReplaceEdited: true}, map[[2]string]int{}
	for _, scan := range scans {
		if scan.METS.File == "" {
			continue
		}
		layoutFile := files.Join(o.Folder, filepath.FromSlash(scan.PageStem(0, 1))+".xml")
		_, err := files.Lookup(layoutFile)
		if err == nil {
			err = ours.Check(layoutFile)
		}
		if files.Outage(err) != nil {
			return nil, err
		} else if err != nil {
			continue
		}
		key := [2]string{scan.METS.File, o.imageBase(scan, layoutFile)}
		if _, known := numbers[key]; !known {
			numbers[key], all = len(all), append(all, workspace{key[0], key[1], map[int]string{}})
		}
		all[numbers[key]].layouts[scan.METS.Number] = layoutFile
	}
	return all, nil
}

// listInMETS adds the layouts to their METS files, or to copies of those. A copy that cannot be
// written without harm, as after OCR-D has worked in it, is set aside.
func (o LayoutOptions) listInMETS(scans []archive.Scan, summary *Summary) error {
	workspaces, err := o.workspaces(scans)
	if err != nil {
		return err
	}
	guard := o.guard(scans)
	var written []string
	for _, w := range workspaces {
		data, err := archive.ListLayouts(w.source, w.folder, w.layouts)
		if err != nil {
			return err
		}
		name := w.source
		if o.AddToMETS {
			err = replaceChanged(name, data)
		} else {
			name = w.copyName(written)
			err = guard.Write(name, data)
		}
		written = append(written, name)
		switch {
		case errors.Is(err, files.ErrInTheWay):
			summary.Rejects++
			if errors.Is(err, files.ErrEdited) {
				summary.Replaceable++
			}
			if o.Warnings != nil {
				fmt.Fprintf(o.Warnings, "set aside the copy of %s: %v\n", w.source, err)
			}
		case err != nil:
			return err
		case o.Progress != nil:
			fmt.Fprintf(o.Progress, "%s lists the layouts as %s\n", name, archive.LayoutGroup)
		}
	}
	return nil
}

// copyName numbers the copies of METS files that have one name and one folder.
func (w workspace) copyName(taken []string) string {
	stem := files.Join(w.folder, strings.TrimSuffix(filepath.Base(w.source), filepath.Ext(w.source)))
	name := stem + archive.METSCopySuffix
	for n := 2; slices.Contains(taken, name); n++ {
		name = fmt.Sprint(stem, "-", n, archive.METSCopySuffix)
	}
	return name
}

func replaceChanged(name string, data []byte) error {
	old, err := files.ReadFile(name)
	if err != nil || bytes.Equal(old, data) {
		return err
	}
	return files.WriteWhole(name, data)
}
