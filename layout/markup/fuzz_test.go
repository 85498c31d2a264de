package markup

import (
	"bytes"
	"testing"
	"time"
)

var fuzzSeeds = []string{
	`<?xml version="1.0" encoding="ISO-8859-1"?><PcGts><Page imageFilename="a.png" imageWidth="100" imageHeight="100">
<ReadingOrder><OrderedGroup><RegionRefIndexed index="0" regionRef="r"/></OrderedGroup></ReadingOrder>
<TextRegion id="r"><Coords points="1,1 90,1 90,40"/><TextLine><Coords points="1,1 90,20"/><Baseline points="1,18 90,18"/>
<Word><Coords><Point x="1" y="2"/><Point x="9" y="8"/></Coords><TextEquiv><Unicode>a&amp;<![CDATA[b]]></Unicode></TextEquiv></Word>
</TextLine></TextRegion></Page></PcGts>`,
	`<alto><Description><MeasurementUnit>mm10</MeasurementUnit></Description><Layout><Page WIDTH="200" HEIGHT="200"><PrintSpace>
<TextBlock ID="b" HPOS="1" VPOS="1" WIDTH="90" HEIGHT="40"><Shape><Polygon POINTS="1 1 90 1 90 40"/></Shape>
<TextLine BASELINE="18" HPOS="1" VPOS="1" WIDTH="90" HEIGHT="20"><String CONTENT="&#233;" HPOS="1" VPOS="1" WIDTH="9" HEIGHT="9"/>
<SP/><HYP CONTENT="-"/></TextLine></TextBlock></PrintSpace></Page></Layout></alto>`,
	`<html><div class='ocr_page' title='bbox 0 0 100 100'><p class="ocr_par" title="bbox 1 1 90 40">
<span class=ocr_line title="bbox 1 1 90 20; baseline 0.01 -2"><span class=ocrx_word title="bbox 1 1 9 9">a<br>&nbsp;</span></span></div>`,
}

// FuzzParse checks that whatever is read can be written, and read again.
func FuzzParse(f *testing.F) {
	for _, seed := range fuzzSeeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		pages, _ := Parse(bytes.Clone(data))
		for _, l := range pages {
			if l.Fit(100, 100) != nil {
				continue
			}
			for _, written := range [][]byte{MarshalPAGE(l, "a.png", time.Time{}), MarshalALTO(l, "a.png")} {
				if _, err := Parse(bytes.Clone(written)); err != nil {
					t.Fatalf("%v in\n%s", err, written)
				}
			}
		}
	})
}

func FuzzReadShapes(f *testing.F) {
	for _, seed := range fuzzSeeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(_ *testing.T, data []byte) {
		drawing, err := ReadDrawing(bytes.Clone(data))
		if err != nil {
			return
		}
		if shapes, err := drawing.Shapes(0, 100, 100); err == nil {
			shapes.Marshal(shapes.Points, "b.png")
		}
	})
}

func FuzzMETS(f *testing.F) {
	f.Add([]byte(`<mets OBJID="x"><fileSec><fileGrp><file ID="f"><FLocat xlink:href="1.tif"/></file></fileGrp></fileSec>
<structMap TYPE="PHYSICAL"><div><div TYPE="page" ORDER="1"><fptr FILEID="f"><area FILEID="f"/></fptr></div></div></structMap></mets>`))
	f.Fuzz(func(_ *testing.T, data []byte) { _, _ = parseMETS(bytes.Clone(data)) })
}
