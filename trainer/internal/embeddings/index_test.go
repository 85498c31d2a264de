package embeddings

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"foxing/internal/testenv"
)

func build(t *testing.T, entries []Entry) *Index {
	folder := t.TempDir()
	x, err := Create(folder, Description{Model: "m", Rows: int64(len(entries)), Width: len(entries[0].Embedding), ImageSide: 368})
	for first := 0; first < len(entries) && err == nil; first += FileRows {
		err = x.Write(int64(first), entries[first:min(first+FileRows, len(entries))])
	}
	testenv.Check(t, err)
	return x
}

func TestHitsAcrossFilesEqualAPlainSort(t *testing.T) {
	r, entries := rand.New(rand.NewPCG(7, 8)), make([]Entry, FileRows+1500)
	for i := range entries {
		entries[i].Index = int64(3 * i)
		for range 12 {
			entries[i].Embedding = append(entries[i].Embedding, float32(r.NormFloat64()))
		}
	}
	x := build(t, entries)
	query, err := x.Find(3 * (FileRows + 7))
	testenv.Check(t, err)
	picked, err := x.Entries([]int64{0, 1, FileRows - 1, FileRows + 7})
	testenv.Check(t, err)
	for _, entry := range picked {
		if !slices.Equal(entry.Embedding, entries[entry.Index/3].Embedding) {
			t.Errorf("row %d is read as %v", entry.Index/3, entry.Embedding)
		}
	}
	if len(picked) != 4 || picked[3].Index != 3*(FileRows+7) {
		t.Errorf("the picked rows are %v", picked)
	}
	cosine := func(e Entry) float64 {
		var dot, square, querySquare float64
		for i, value := range e.Embedding {
			a, b := float64(value), float64(query[i])
			dot, square, querySquare = dot+a*b, square+a*a, querySquare+b*b
		}
		return dot / math.Sqrt(square*querySquare)
	}
	slices.SortFunc(entries, func(a, b Entry) int { return int(math.Copysign(1, cosine(b)-cosine(a))) })
	hits, err := x.Nearest(t.Context(), query, 25, true)
	if err != nil || len(hits) != 25 {
		t.Fatal(len(hits), err)
	}
	for i, hit := range hits {
		if hit.Index != entries[i].Index || math.Abs(float64(hit.Score)-cosine(entries[i])) > 1e-6 {
			t.Errorf("hit %d is %+v, not row %d at %g", i, hit, entries[i].Index, cosine(entries[i]))
		}
	}

	if err := os.Remove(x.file(1)); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(x.folder); x.Done() != FileRows || err == nil || !strings.Contains(err.Error(), x.file(1)) {
		t.Errorf("an unfinished index has %d rows done, and opens with %v", x.Done(), err)
	}
}

func TestOverlappingCropsAreOneHit(t *testing.T) {
	crop := func(index int64, source string, offset int32, angle float64) Entry {
		return Entry{
			Place{index, source, 1, offset, []Region{{10, offset, 400, offset + 368}}},
			[]float32{float32(math.Cos(angle)), float32(math.Sin(angle))},
		}
	}
	x := build(t, []Entry{crop(0, "a", 0, 0.2), crop(1, "a", 128, 0), crop(2, "a", 256, 0.1), crop(3, "a", 512, 0.3), crop(4, "b", 128, 0.25)})
	hits, err := x.Nearest(t.Context(), []float32{1, 0}, 3, true)
	if err != nil || len(hits) != 3 {
		t.Fatal(hits, err)
	}
	if first := hits[0]; first.Index != 1 || !slices.Equal(first.Merged, []int64{2, 0}) ||
		!slices.Equal(first.Regions, []Region{{10, 0, 400, 624}}) || hits[1].Index != 4 || hits[2].Index != 3 {
		t.Errorf("the hits are %+v", hits)
	}
}

func TestTheMapKeepsClustersApart(t *testing.T) {
	const clusters = 4
	r, vectors := rand.New(rand.NewPCG(9, 10)), make([][]float32, 200)
	for i := range vectors {
		for axis := range 20 {
			// Like real embeddings, they all point nearly the same way.
			vectors[i] = append(vectors[i], float32(5+0.01*r.NormFloat64()))
			if axis == i%clusters {
				vectors[i][axis] += 0.1
			}
		}
	}
	points, err := TSNE(t.Context(), vectors, 0)
	testenv.Check(t, err)
	for i, p := range points {
		nearest, least := -1, math.Inf(1)
		for j, q := range points {
			if distance := math.Hypot(p[0]-q[0], p[1]-q[1]); j != i && distance < least {
				nearest, least = j, distance
			}
		}
		if nearest%clusters != i%clusters {
			t.Errorf("point %d lies nearest to %d, of another cluster", i, nearest)
		}
	}
	for _, few := range [][][]float32{vectors[:1], vectors[:2], {vectors[0], vectors[0], vectors[0]}} {
		if points, _ := TSNE(t.Context(), few, 0); math.IsNaN(points[0][0]) {
			t.Errorf("%d points are placed at %v", len(few), points)
		}
	}
}

func TestRepulsionIsNearTheExactSum(t *testing.T) {
	r, points := rand.New(rand.NewPCG(11, 12)), make([]Point, 600)
	for i := range points {
		points[i] = Point{10*float64(i%3) + 3*r.NormFloat64(), 3 * r.NormFloat64()}
	}
	points[1] = points[0]
	push, total := repulsion(points)
	var exactTotal, missed, whole float64
	for i, p := range points {
		var exact Point
		for _, q := range slices.Delete(slices.Clone(points), i, i+1) {
			dx, dy := p[0]-q[0], p[1]-q[1]
			near := 1 / (1 + dx*dx + dy*dy)
			exact, exactTotal = Point{exact[0] + near*near*dx, exact[1] + near*near*dy}, exactTotal+near
		}
		missed, whole = missed+math.Hypot(push[i][0]-exact[0], push[i][1]-exact[1]), whole+math.Hypot(exact[0], exact[1])
	}
	if missed > 0.05*whole || math.Abs(total/exactTotal-1) > 0.03 {
		t.Errorf("the forces are off by %g, and their sum by %g", missed/whole, total/exactTotal-1)
	}
}
