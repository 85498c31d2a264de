package archive

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"foxing/internal/testenv"
)

// tree makes files under a new folder. Each is a name, or a name, "=" and contents.
func tree(t *testing.T, files ...string) string {
	root := t.TempDir()
	for _, file := range files {
		name, contents, given := strings.Cut(file, "=")
		if !given && !strings.HasSuffix(name, ".xml") {
			contents = name // no two are copies
		}
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(contents), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// list finds scans and joins what describe says of each.
func list(t *testing.T, describe func(Scan) string, paths ...string) string {
	t.Helper()
	scans, err := Find(paths)
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, scan := range scans {
		all = append(all, describe(scan))
	}
	return strings.Join(all, " ")
}

func stem(s Scan) string { return s.Stem }

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// alto describes one page for each word.
func alto(words ...string) string {
	pages := ""
	for _, word := range words {
		pages += `<Page><TextBlock WIDTH="9" HEIGHT="9"><TextLine><String CONTENT="` + word + `"/></TextLine></TextBlock></Page>`
	}
	return "<alto><MeasurementUnit>pixel</MeasurementUnit>" + pages + "</alto>"
}

// firstWords returns the text of each page of a scan, or "-" for one that has no layout file.
func firstWords(pages int, folder string) func(Scan) string {
	return func(s Scan) (words string) {
		files := Layouts{Scan: s, Pages: pages, Folder: folder}
		for n := range pages {
			switch l, err := files.Page(n, 10, 10); {
			case errors.Is(err, ErrNoLayout):
				words += "-"
			case err != nil:
				words += "error"
			default:
				words += l.Regions[0].Text
			}
		}
		return words
	}
}

func TestNaturalOrderWithNothingTwice(t *testing.T) {
	root := tree(t, "p10.TIF", "P2.jp2", "p01.png", "p01.jpg", "._p3.png", "notes.txt", "p01.overlay.png", "10/a.pdf", "9/a.pdf", ".git/a.png")
	if err := os.Symlink(root, filepath.Join(root, "loop")); err != nil {
		t.Fatal(err)
	}
	expect(t, list(t, stem, root, root+"/9", root+"/P2.jp2"), "9/a 10/a p01.jpg p01.png P2 p10")
	expect(t, list(t, stem, root+"/9", root+"/10/a.pdf"), "9/a 10/a")
	if _, err := Find([]string{tree(t, "notes.txt")}); err == nil {
		t.Error("a folder with no scans is no error")
	}
}

func TestPairingByBaseName(t *testing.T) {
	root := tree(t, "a.png", "a.xml="+alto("A"), "b.v2.png", "page/b.v2.xml="+alto("B"), "c.png", "c.xml=<mods/>", "c.alto.xml="+alto("C"),
		"d.png", "e.png", "e.xml=<alto><Page>", "f.png", "f.xml")
	expect(t, list(t, firstWords(1, ""), root), "A B C - error error")

	root = tree(t, "a.pdf", "a.xml="+alto("1", "2"), "b.pdf", "b_0002.xml="+alto("2"), "c.pdf", "c.xml="+alto("1"))
	expect(t, list(t, firstWords(2, ""), root), "12 -2 errorerror")

	root = tree(t, "x/1.png", "x/2.png", "y/1.png", "y/3.png")
	layouts := tree(t, "x/1.xml="+alto("x1"), "2.xml="+alto("flat"), "1.xml="+alto("ambiguous"))
	expect(t, list(t, firstWords(1, layouts), root), "x1 flat - -")
}

func TestMETSPairsPagesAndNamesTheIssue(t *testing.T) {
	file := func(id, href string) string {
		return `<file ID="` + id + `"><FLocat xlink:href="` + href + `"/></file>`
	}
	root := tree(t, "img/scan 1.jp2", "img/scan 1.pdf", "thumbs/1.jpg", "issue.pdf", "text/ocr.xml="+alto("A"),
		`mets.xml=<mets><identifier>gazette</identifier><dateIssued>1790-01-02</dateIssued>`+
			file("t", "thumbs/1.jpg")+file("m", "absent.tif")+file("s", "https://example.org/x/img/scan%201.jp2")+
			file("p", "img/scan 1.pdf")+file("o", "file://./text/ocr.xml")+file("all", "issue.pdf")+
			`<structMap><div><fptr FILEID="all"/><div TYPE="page"><fptr FILEID="t"/><fptr FILEID="m"/><fptr FILEID="s"/><fptr FILEID="p"/>
			<fptr><area FILEID="o"/></fptr></div></div></structMap></mets>`)
	describe := func(s Scan) string { return s.Name + "," + firstWords(1, "")(s) + "," + s.mets }
	expect(t, list(t, describe, root), "img/scan 1.jp2,A,gazette 1790-01-02")
	expect(t, list(t, describe, root+"/mets.xml"), "img/scan 1.jp2,A,gazette 1790-01-02")

	broken := func(s Scan) string { return fmt.Sprint(s.Name, " ", s.Problem != nil) }
	expect(t, list(t, broken, tree(t, "a.png", "mets.xml=<mets><file>")), "a.png false mets.xml true")
}

// issuesOf lists the issue of each scan, or ? where the rule does not fit.
func issuesOf(t *testing.T, rule string, paths ...string) string {
	t.Helper()
	scans := testenv.Must(Find(paths))
	for i := range scans {
		testenv.Check(t, scans[i].Inspect())
	}
	issues := testenv.Must(Issues(scans, rule))
	for i := range issues {
		issues[i] = cmp.Or(issues[i], "?")
	}
	return strings.Join(issues, " ")
}

func TestCopiesOfAPageShareAnIssue(t *testing.T) {
	aged := `={"source":"a.tif","page":1,"recipe":"newsprint"}`
	for want, names := range map[string][]string{
		"s/1 s/1 s/2 s/2":   {"s/1/0001.jpg", "s/1/0001.pdf", "s/2/0001.jpg", "s/2/0001.pdf"},
		"i i i":             {"i/jpg/0001.jpg", "i/pdf/whole.pdf", "i/TIFF/0001.tif"},
		"i i j j":           {"jpg/i/1.jpg", "master/i/1.tif", "pdf/j/0001.pdf", "pdf/j/0002.pdf"},
		"it/X it/X":         {"it/X.pdf", "it/X_jp2/X_0001.jp2"},
		"a a a b":           {"a-1.png", "a-2.png", "a.pdf", "b.pdf"},
		"l l m":             {"l.bin.png", "l.nrm.png", "m.png"},
		"a a a":             {"a.tif", "aged/a-1.json" + aged, "aged/a-1.png", "aged/a-2.json" + aged, "aged/a-2.png"},
		"a a":               {"aged/a.json" + aged, "aged/a.png", "in/a.tif"},
		"x x x y":           {"x/1.png=notice", "x/2.png", "y/1.png=notice", "y/2.png"},
		"box/1850 box/1851": {"box/1850.pdf", "box/1851.pdf"},
	} {
		expect(t, issuesOf(t, "auto", tree(t, names...)), want)
	}
	root := tree(t, "jpg/i/1.jpg", "tif/i/1.tif", "tif/j/1.tif")
	expect(t, issuesOf(t, "auto", root+"/tif/i", root+"/tif/j"), "i j")
	expect(t, issuesOf(t, "folder", root), "jpg/i jpg/i tif/j")
	expect(t, issuesOf(t, `(.*)/\d`, root), "jpg/i jpg/i tif/j")
}

func TestScansAreKnownByTheirBytesAndTheRestIsCounted(t *testing.T) {
	root := tree(t, "00000001.001=II*\x00", "noext=\xff\xd8\xff", "a.jfif", "b.djvu=AT&TFORM", "BMW=BMW is a make of car", "c.wav=RIFF....WAVE",
		"d.svg=<svg/>", "e.dng=II*\x00", "notes.txt", "Thumbs.db", "crops/.foxing/manifest.json", "crops/train-00000/0.png")
	scans, others, err := Search([]string{root})
	expect(t, fmt.Sprint(len(scans), others, err), "3 [b.djvu BMW c.wav d.svg e.dng] <nil>")
}

func TestIssueRules(t *testing.T) {
	root := tree(t, "box/ed-1/0001.jp2", "box/ed-1/0002.jp2", "box/may.pdf", "box/nzz_17800719_0_a1.tif", "CLD_1853-07-30_page_2.png", "mail-p2.png")
	for rule, want := range map[string]string{
		"auto":             "box/ed-1 box/ed-1 nzz_17800719 nzz_17800719 CLD_1853-07-30 mail",
		"file":             "box/ed-1/0001 box/ed-1/0002 box/may box/nzz_17800719_0_a1 CLD_1853-07-30_page_2 mail-p2",
		"folder":           "box/ed-1 box/ed-1 box box 001 001",
		"mets":             "? ? ? ? ? ?",
		`/(\w+)_(\d{4})\D`: "? ? ? ? CLD/1853 ?",
	} {
		expect(t, issuesOf(t, rule, root), want)
	}
	if _, err := Issues(nil, "folders"); err == nil {
		t.Error("a misspelt rule was taken for a pattern")
	}
}
