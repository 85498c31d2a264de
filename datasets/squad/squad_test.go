package squad_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/unicode/norm"

	"foxing/datasets"
	"foxing/datasets/internal/buildtest"
	"foxing/datasets/look"
	"foxing/datasets/squad"
	"foxing/datasets/store"
	"foxing/internal/testenv"
	"foxing/ocr"
	"foxing/page"
	"foxing/recipe"
)

type row struct {
	Index int64
	Image store.Image
	squad.Row
}

func (r row) pixels(t *testing.T) (im page.Image) {
	t.Helper()
	testenv.Check(t, r.Image.Decode(&im))
	return im
}

// build writes the files, given as names and contents in turn, and returns the rows and the warnings.
func build(t *testing.T, options squad.Options, files ...string) (map[string][]row, string) {
	t.Helper()
	folder := buildtest.Files(t, files...)
	for i := 0; i < len(files); i += 2 {
		options.Data = append(options.Data, filepath.Join(folder, files[i]))
	}
	var warnings strings.Builder
	out := datasets.Output{Folder: t.TempDir(), Channels: 1, Warnings: &warnings}
	_, err := squad.Build(t.Context(), options, out)
	testenv.Check(t, err)
	splits, _ := buildtest.Read[row](t, out.Folder)
	return splits, warnings.String()
}

// flat returns a line of Hugging Face's form. The answer is the part of the context in brackets.
func flat(id, context string) string {
	texts, starts := []string{}, []int{}
	if before, rest, found := strings.Cut(context, "["); found {
		answer, after, _ := strings.Cut(rest, "]")
		texts, starts, context = append(texts, answer), append(starts, len([]rune(before))), before+answer+after
	}
	line, _ := json.Marshal(map[string]any{
		"id": id, "context": context, "question": "Which?", "answers": map[string]any{"text": texts, "answer_start": starts},
	})
	return string(line) + "\n"
}

func filler(words int) string { return strings.Repeat("so it is said ", words/4) }

func TestEveryFormGivesTheSameRows(t *testing.T) {
	const context = "Zoë 𝔄 saw Zoë."
	want, _ := build(t, squad.Options{}, "a.jsonl", flat("1", "Zoë 𝔄 saw [Zoë].")+flat("2", context))
	if r := want["train"]; len(r) != 2 || *r[0].Answer != "Zoë" || r[0].AnswerBoxes[0].X0 < 60 || r[1].Answer != nil || r[1].Answerable {
		t.Fatalf("got %+v", r)
	}
	for name, contents := range map[string]string{
		"nested.json": `{"data": [{"paragraphs": [{"qas": [{"id": 1, "question": "Which?", "answers": [{"text": "Zoë", "answer_start": 10}]},
			{"id": "2", "question": "Which?", "answers": [], "is_impossible": true, "plausible_answers": [{"text": "saw", "answer_start": 6}]}],
			"context": "` + context + `"}], "title": "T"}], "version": "v2.0"}`,
		"scripts.json": `{"data": [` + flat("1", "Zoë 𝔄 saw [Zoë].") + "," + flat("2", context) + "]}",
		"lines.json":   flat("1", "Zoë 𝔄 saw [Zoë].") + flat("2", context),
		"spaced.csv":   "id, context, question, answer, answer_start\n1, " + context + ", Which?, Zoë, 10\n2, " + context + ", Which?, , \n",
		"sheet.csv":    "Questions\n\nID;Context;Question;Answer;Answer_Start\n1;" + context + ";Which?;Zoë;10\n;;;;\n2;" + context + ";Which?;;\n",
	} {
		if got, warnings := build(t, squad.Options{}, name, contents); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives other rows; %s", name, warnings)
		}
	}
}

func TestDecomposedAccentsGiveTheSameRowsWhicheverTextTheOffsetsCount(t *testing.T) {
	const marked = "Zoë a vu Noël à [l'été] et l'été."
	want, _ := build(t, squad.Options{}, "a.jsonl", flat("é", marked))
	nested := `{"data": [{"paragraphs": [{"context": "Zoë a vu Noël à l'été et l'été.",
		"qas": [{"id": "é", "question": "Which?", "answers": [{"text": "l'été", "answer_start": %d}]}]}]}]}`
	for name, contents := range map[string]string{
		"composed.jsonl":   flat("é", marked),
		"decomposed.jsonl": flat("é", norm.NFD.String(marked)),
		"composed.json":    fmt.Sprintf(nested, 16),
		"decomposed.json":  fmt.Sprintf(nested, 19),
		"none.csv":         "id,context,question,answer\né,Zoë a vu Noël à l'été et l'été.,Which?,à [l'été]\n",
	} {
		if got, warnings := build(t, squad.Options{}, name, norm.NFD.String(contents)); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives other rows; %s", name, warnings)
		}
	}
	splits, warnings := build(t, squad.Options{}, "a.jsonl", norm.NFD.String(flat("sure", "[éé] 1 1")+flat("unsure", "éé 1 [1]")))
	if len(splits["train"]) != 1 || !strings.Contains(warnings, "(id unsure): the context has decomposed accents") {
		t.Errorf("got %d rows; %s", len(splits["train"]), warnings)
	}
}

func TestFaultsAreReportedAndNeverBecomeNoAnswer(t *testing.T) {
	splits, warnings := build(t, squad.Options{}, "a.json", `{"data": [7, {"paragraphs": [{"context": 5, "qas": []}, {"context": "one two", "qas": [
		{"id": "off", "question": "?", "answers": [{"text": "two", "answer_start": 3}]},
		{"id": "far", "question": "?", "answers": [{"text": "two", "answer_start": 99}]},
		{"id": "none", "question": "?"},
		{"id": "denied", "question": "?", "answers": [], "is_impossible": false},
		{"id": "mute", "question": " ", "answers": []},
		{"id": "good", "question": "?", "answers": [{"text": "one", "answer_start": 1}, {"text": "two", "answer_start": 4}]}]}]}]}`,
		"b.jsonl", flat("tall", "["+filler(400)+"]"))
	if r := splits["train"]; len(r) != 1 || r[0].ID != "good" || *r[0].Answer != "two" {
		t.Errorf("got %+v", r)
	}
	for _, want := range []string{
		"data[0]: an article must be an object", `paragraphs[0]: number is not expected for "context"`,
		`a.json data[1].paragraphs[1].qas[0] (id off): the answer is "two", but at answer_start 3 the context has " tw"`,
		"(id far): answer_start 99", "(id none): answers must be", "(id denied): is_impossible is false", "(id mute): the question is empty",
		"another of the question's answers is used", "b.jsonl line 1 (id tall): the answer is",
	} {
		if !strings.Contains(warnings, want) {
			t.Errorf("%q is not in\n%s", want, warnings)
		}
	}
}

func TestEachAnswerIsWholeInSomeWindow(t *testing.T) {
	var lines string
	answer := strings.TrimSpace(filler(160)) // about ten lines, which is more than windows share
	for i := range 12 {
		lines += flat(fmt.Sprint(i), filler(40*i)+"["+answer+"] "+filler(500-40*i))
	}
	splits, warnings := build(t, squad.Options{}, "a.jsonl", lines)
	whole, partial := map[string]bool{}, 0
	for _, r := range splits["train"] {
		if !r.Answerable || r.HasAnswer != (r.Answer != nil) || r.HasAnswer != (len(r.AnswerPatches) > 0) {
			t.Fatalf("%s, window %d contradicts itself", r.ID, r.Window)
		}
		if r.AnswerWhole && *r.Answer == answer {
			whole[r.ID] = true
		} else if r.HasAnswer && len(*r.Answer) < len(answer) && strings.Contains(answer, *r.Answer) {
			partial++
		}
	}
	if len(whole) != 12 || partial == 0 {
		t.Errorf("%d answers are whole and %d rows show a part; %s", len(whole), partial, warnings)
	}
}

// The answer is solid blocks, which can be told from other ink by their pixels alone.
func TestPatchesFollowWarpsAndTheQuestionStaysClean(t *testing.T) {
	turned, err := recipe.Parse("turned", "typesetting: {fonts: [DejaVu Sans], size: [14, 14]}\ndegrade: [{effect: rotation, probability: 1, degrees: [-9, 9]}]")
	testenv.Check(t, err)
	var lines string
	for i := range 12 {
		lines += flat(fmt.Sprint(i), filler(16*i)+"[████████] "+filler(60))
	}
	splits, _ := build(t, squad.Options{Look: look.Options{Recipe: turned, Copies: 2}}, "a.jsonl", lines)
	first, grid := splits["train"][0].pixels(t), page.GridOf(page.Side, page.Side)
	for _, r := range splits["train"] {
		im := r.pixels(t)
		if head := int(r.StripHeight) * im.Width; !bytes.Equal(im.Pix[:head], first.Pix[:head]) {
			t.Fatalf("row %d: the question was degraded", r.Index)
		}
		var solid page.Box
		for y := range im.Height - 5 {
			for x := range im.Width - 5 {
				if slices.ContainsFunc([]int{0, 1, 2, 3, 4}, func(d int) bool { return slices.Max(im.Row(y + d)[x:x+5]) > 100 }) {
					continue
				}
				solid = solid.Union(page.Box{X0: int32(x), Y0: int32(y), X1: int32(x + 5), Y1: int32(y + 5)})
				if patch := int32((y+2)/page.PatchSide*grid.Columns + (x+2)/page.PatchSide); !slices.Contains(r.AnswerPatches, patch) || patch >= r.TextPatches {
					t.Fatalf("row %d: the answer's ink is in patch %d, not among %v", r.Index, patch, r.AnswerPatches)
				}
			}
		}
		near := page.Box{X0: solid.X0 - 4, Y0: solid.Y0 - 4, X1: solid.X1 + 4, Y1: solid.Y1 + 4}
		stray := slices.ContainsFunc(r.AnswerPatches, func(patch int32) bool { return grid.Box(int(patch)).Intersect(near).Empty() })
		if r.HasAnswer && (stray || r.AnswerBoxes[0].Union(near) != near) {
			t.Errorf("row %d: the answer is at %v, its box at %v and its patches are %v", r.Index, solid, r.AnswerBoxes, r.AnswerPatches)
		}
	}
}

func TestTheAuthorsRuleLeavesOutPatchesButNeverAll(t *testing.T) {
	lines := flat("dot", "a[.]b")
	for i := range 8 {
		lines += flat("words", strings.Repeat("i ", i)+"[so it is said]")
	}
	all, _ := build(t, squad.Options{}, "a.jsonl", lines)
	most, _ := build(t, squad.Options{PatchCover: 0.3}, "a.jsonl", lines)
	grid, dropped := page.GridOf(page.Side, page.Side), 0
	for i, r := range all["train"][1:] {
		want := slices.DeleteFunc(slices.Clone(r.AnswerPatches), func(patch int32) bool {
			covered := grid.Box(int(patch)).Intersect(r.AnswerBoxes[0])
			return (covered.X1-covered.X0)*(covered.Y1-covered.Y0) < 77
		})
		if got := most["train"][i+1].AnswerPatches; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		dropped += len(r.AnswerPatches) - len(want)
	}
	if dot := most["train"][0].AnswerPatches; dropped == 0 || len(dot) != 1 {
		t.Errorf("%d patches were left out, and a full stop has %v", dropped, dot)
	}
}

func TestBalanceRepeatsForTrainingAndThinsOtherwise(t *testing.T) {
	var lines string
	for i := range 7 {
		lines += flat(fmt.Sprint("yes", i), filler(100*i)+"[here]")
	}
	lines += flat("no0", filler(600)) + flat("no1", filler(8))
	splits, _ := build(t, squad.Options{Balance: true}, "train.jsonl", lines, "dev.jsonl", strings.ReplaceAll(lines, `","id"`, ` Finis.","id"`))
	for split, want := range map[string]int{"train": 7, "validation": 2} {
		counts := map[bool]int{}
		for _, r := range splits[split] {
			counts[r.HasAnswer]++
		}
		if counts[true] != want || counts[false] != want {
			t.Errorf("%s has %v", split, counts)
		}
	}
}

func TestAttributes(t *testing.T) {
	const table = "ID,Transcription,Gender,Home_Port,Who sells?\n" +
		"a,\"A female cook and a MALE clerk, of Port\nRoyal.\",male,Port Royal,\nb,A cook.,,Bristol,\n"
	splits, warnings := build(t, squad.Options{}, "ads.csv", table)
	var got []string
	for _, r := range splits["train"] {
		got = append(got, r.ID+" "+r.Question)
		if r.HasAnswer {
			got[len(got)-1] += " " + *r.Answer
		}
	}
	want := []string{
		"a/gender What is the gender? MALE", "a/home_port What is the home port? Port\nRoyal", "a/who sells? Who sells?",
		"b/gender What is the gender?", "b/who sells? Who sells?",
	}
	if !slices.Equal(got, want) || !strings.Contains(warnings, `line 4 (id b/home_port): the answer "Bristol" is not in the text`) {
		t.Errorf("got %q and %s", got, warnings)
	}
	splits, _ = build(t, squad.Options{Attributes: []squad.Attribute{{Column: "GENDER", Question: "Man or woman?"}}}, "ads.csv", table)
	if r := splits["train"]; len(r) != 2 || r[0].Question != "Man or woman?" {
		t.Errorf("got %+v", r)
	}
}

func TestAnAnswerIsNeitherGuessedNorFoundInsideAnother(t *testing.T) {
	for _, c := range [][3]string{ // a text with the right place in brackets, the cell, and else the reason
		{"With £1.19 in his pocket, aged [19].", "19"},
		{"Of twenty-five years. He took [five] shirts.", "five"},
		{"Paid 1,200 and 200:30, and then [200].", "200"},
		{"A fe-\nmale, and a [male].", "male"},
		{"A [20]-year-old.", "20"},
		{"O'Neil took [Neil]'s coat.", "Neil"},
		{"20 Dollars for Tom, about [20] years old.", "About [20] years"},
		{"20 Dollars for Tom, about 20 years old.", "20", "at 2 places"},
		{"No no no.", "no no", "at 2 places"},
		{"He is twenty-five.", "twenty", "not in the text as whole words"},
	} {
		plain := strings.NewReplacer("[", "", "]", "").Replace(c[0])
		splits, warnings := build(t, squad.Options{}, "a.csv", fmt.Sprintf("id,context,question,answer\n1,\"%s\",Which?,%s\n2,Other.,Which?,\n", plain, c[1]))
		want, _ := build(t, squad.Options{}, "a.jsonl", flat("1", c[0]))
		if r := splits["train"]; c[2] == "" && !reflect.DeepEqual(r[0], want["train"][0]) || c[2] != "" && (len(r) != 1 || !strings.Contains(warnings, c[2])) {
			t.Errorf("%q in %q: %d rows, the first with the boxes %v; %s", c[1], plain, len(r), r[0].AnswerBoxes, warnings)
		}
	}
}

func TestAContextThatIsHeldOutIsNotTrainedOn(t *testing.T) {
	folder := buildtest.Files(t, "train.jsonl", flat("a", "One [word].")+flat("b", "Other [words].")+flat("c", "[Other] words."),
		"dev/0000.jsonl", flat("d", "[one]  word."))
	var warnings strings.Builder
	out := datasets.Output{Folder: t.TempDir(), Warnings: &warnings}
	testenv.Must(squad.Build(t.Context(), squad.Options{Data: []string{folder}}, out))
	splits, _ := buildtest.Read[row](t, out.Folder)
	train := splits["train"]
	if len(train) != 2 || train[0].ContextID != train[1].ContextID || train[0].ContextID == splits["validation"][0].ContextID ||
		!strings.Contains(warnings.String(), "(id a): the split validation has the same context") {
		t.Errorf("%d training rows; %s", len(train), &warnings)
	}
}

func TestAWholeNumberIsFoundAsPandasWritesIt(t *testing.T) {
	splits, warnings := build(t, squad.Options{}, "ads.csv", "transcription,age\nTom is 20 years old.,20.0\n")
	if r := splits["train"]; len(r) != 1 || *r[0].Answer != "20" {
		t.Errorf("got %d rows; %s", len(r), warnings)
	}
}

func TestTesseractFindsTheOccurrenceThatIsMeant(t *testing.T) {
	testenv.Program(t, "tesseract")
	const text = "The crew of 7 sailed for Jamaica with 7 casks of wine, and came home from Jamaica after 7 weeks with a load of sugar."
	var lines string
	for i, marked := range []string{"of [7]", "with [7]", "after [7]", "from [Jamaica]", "with [a] load"} {
		lines += flat(fmt.Sprint(i), strings.Replace(text, strings.NewReplacer("[", "", "]", "").Replace(marked), marked, 1))
	}
	exact, _ := build(t, squad.Options{}, "a.jsonl", lines)
	read, warnings := build(t, squad.Options{Align: squad.Tesseract}, "a.jsonl", lines)
	if len(read["train"]) != 5 {
		t.Fatal(warnings)
	}
	for i, r := range read["train"] {
		if want := exact["train"][i].AnswerBoxes[0]; r.AnswerBoxes[0].Intersect(want).Quad().Area() < 0.6*r.AnswerBoxes[0].Union(want).Quad().Area() {
			t.Errorf("answer %d is at %v, not %v", i, r.AnswerBoxes, want)
		}
	}
}

func TestATimeLimitFailsTheShard(t *testing.T) {
	testenv.Program(t, "tesseract")
	data := filepath.Join(buildtest.Files(t, "a.jsonl", flat("1", "One [word].")), "a.jsonl")
	out := datasets.Output{Folder: t.TempDir()}
	_, err := squad.Build(t.Context(), squad.Options{Data: []string{data}, Align: squad.Tesseract, OCR: ocr.Options{Timeout: time.Microsecond}}, out)
	if shards, _ := filepath.Glob(filepath.Join(out.Folder, "*.parquet")); !errors.Is(err, context.DeadlineExceeded) || len(shards) > 0 {
		t.Errorf("got %v and %v", err, shards)
	}
}
