package holdout_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"foxing/internal/holdout"
	"foxing/internal/testenv"
)

func TestNoKeyIsOnBothSidesAndEveryClassIsTrainedOn(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		rows := rapid.SliceOfN(rapid.SliceOfN(rapid.Uint64Range(0, 90), 2, 3), 1, 60).Draw(t, "a class and keys")
		var sample, backward holdout.Sample
		for i, row := range rows {
			sample.Add(fmt.Sprint(row[0]%3), row[1:]...)
			last := rows[len(rows)-1-i]
			backward.Add(fmt.Sprint(last[0]%3), last[1:]...)
		}
		share := rapid.Float64Range(0.01, 0.99).Draw(t, "share")
		held, again := sample.Choose(share), backward.Choose(share)
		slices.Reverse(again)
		if !slices.Equal(held, again) {
			t.Fatal("the choice depends on the order of the rows")
		}
		sides, trained := map[uint64]bool{}, map[uint64]bool{}
		for i, row := range rows {
			trained[row[0]%3] = trained[row[0]%3] || !held[i]
			for _, key := range row[1:] {
				if side, seen := sides[key]; seen && side != held[i] {
					t.Fatalf("the key %d is on both sides", key)
				}
				sides[key] = held[i]
			}
		}
		for class, ok := range trained {
			if !ok {
				t.Fatalf("the class %d has no training row", class)
			}
		}
	})
}

func TestEachClassGivesItsShare(t *testing.T) {
	var sample holdout.Sample
	classes := slices.Concat(slices.Repeat([]string{"common"}, 200), slices.Repeat([]string{"rare"}, 6), []string{"single"})
	for i, class := range classes {
		sample.Add(class, holdout.Key(fmt.Sprint("row ", i)))
	}
	counts := map[string]int{}
	for i, held := range sample.Choose(0.05) {
		if held {
			counts[classes[i]]++
		}
	}
	if got := fmt.Sprint(counts); got != "map[common:10 rare:1]" {
		t.Errorf("held out %s", got)
	}
}
