package archive

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"foxing/internal/files"
	"foxing/internal/vips"
)

// A large scan is known by its size and by blocks spread through it. Every part of a cluster run
// looks at all the inputs, and reading terabytes would take each longer than its share of the work.
const sampledBlocks, blockSize = 16, 32 << 10

// Inspect reads enough of the scan to set its Sample, and so to let [Issues] know its copies.
func (s *Scan) Inspect() error {
	info, err := files.Lookup(s.Path)
	if err == nil {
		s.agedFrom, err = agedFrom(s.Path)
	}
	if err != nil {
		return err
	}
	if stamp, provesCopy := files.Stamp(info); stamp != "" {
		s.Sample = stamp
		if !provesCopy {
			s.Sample += s.Name
		}
		return nil
	}
	file, err := os.Open(s.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	size := info.Size()
	hash := sha256.New()
	step := max((size-blockSize)/(sampledBlocks-1), blockSize)
	for at := int64(0); at < size && err == nil; at += step {
		_, err = io.Copy(hash, io.NewSectionReader(file, at, blockSize))
	}
	s.Sample = fmt.Sprintf("%d %x", size, hash.Sum(nil))
	return err
}

// Checksum tells one version of some files from another, by every byte. A CRC is as quick as reading,
// and nobody forges an edit.
func Checksum(paths ...string) (string, error) {
	sum := crc32.NewIEEE()
	for _, name := range paths {
		info, err := files.Lookup(name)
		if err != nil {
			return "", err
		}
		if stamp, _ := files.Stamp(info); stamp != "" {
			fmt.Fprint(sum, stamp)
			continue
		}
		size, err := files.At(name).WriteTo(sum)
		if err != nil {
			return "", err
		}
		fmt.Fprintln(sum, size)
	}
	return fmt.Sprintf("%08x", sum.Sum32()), nil
}

// agedRecord matches the start of the JSON file beside an aged copy.
var agedRecord = regexp.MustCompile(`^\{"source":("(?:[^"\\]|\\.)*"),"page":\d+,"recipe":`)

// agedFrom returns the name of the scan of which a file is an aged copy, or "".
func agedFrom(file string) (source string, _ error) {
	if path.Ext(file) != ".png" {
		return "", nil
	}
	record := withoutExtension(file) + ".json"
	info, err := files.Lookup(record)
	if err != nil || info.Size() == 0 {
		return "", files.Outage(err)
	}
	head := make([]byte, min(info.Size(), 4096))
	_, err = files.At(record).ReadAt(head, 0)
	if match := agedRecord.FindSubmatch(head); match != nil && json.Unmarshal(match[1], &source) != nil {
		source = ""
	}
	return source, files.Outage(err)
}

// versionWord matches what archives and tools call one version of a page, as a whole name or as its ending.
var versionWord = regexp.MustCompile(`(?i)(^|[-_. ]+)(jpe?gs?|jp2s?|j2k|tiff?s?|pngs?|pdfs?|masters?|orig(inals?)?|access|derivatives?|` +
	`thumb(nail)?s?|previews?|presentation|default|max|min|bin|nrm|raw|bak|copy)$`)

// withoutVersion returns what the paths of all versions of one page have in common: issue/0001 for
// issue/tiff/0001.tif, issue_jp2/0001.jp2 and issue/0001.bin.png. It also returns the folder of that.
func withoutVersion(name string) (page, folder string) {
	parts := strings.Split(name, "/")
	base := parts[len(parts)-1]
	for longer := ""; base != longer; {
		longer = base
		if vips.IsImageExtension(path.Ext(base)) {
			base = withoutExtension(base)
		}
		base = cmp.Or(versionWord.ReplaceAllString(base, ""), base)
	}
	parts = parts[:len(parts)-1]
	for i, part := range parts {
		parts[i] = versionWord.ReplaceAllString(part, "")
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return path.Join(append(parts, base)...), path.Join(parts...)
}

// joinCopies gives all the scans that show one page the same issue: one that METS names, or else the
// first by the alphabet. The rest of their issues stay apart, or a notice that an archive puts in
// every issue would make them all one.
func joinCopies(scans []Scan, issues []string) {
	leaders := make([]int, len(scans))
	leader := func(i int) int {
		for leaders[i] != i {
			i, leaders[i] = leaders[i], leaders[leaders[i]]
		}
		return i
	}
	precedes := func(a, b int) bool {
		if listed := scans[a].mets != ""; listed != (scans[b].mets != "") {
			return listed
		}
		return issues[a] < issues[b]
	}
	firstWith, aged := map[string]int{}, map[string]bool{}
	for _, scan := range scans {
		aged[scan.agedFrom] = true
	}
	for i, scan := range scans {
		leaders[i] = i
		if scan.Problem != nil {
			continue
		}
		absolute, _ := files.Abs(scan.Path)
		page, _ := withoutVersion(absolute)
		keys := []string{"/" + page, scan.Sample, scan.agedFrom}
		for tail := absolute; tail != ""; _, tail, _ = strings.Cut(tail, "/") { // it may have been aged from any folder above it
			if aged[tail] {
				keys = append(keys, tail)
			}
		}
		for _, key := range keys {
			first, seen := firstWith[key]
			switch {
			case key == "":
			case !seen:
				firstWith[key] = i
			case precedes(leader(i), leader(first)):
				leaders[leader(first)] = leader(i)
			default:
				leaders[leader(i)] = leader(first)
			}
		}
	}
	for i := range scans {
		issues[i] = issues[leader(i)]
	}
}
