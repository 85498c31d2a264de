package datasets

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"syscall"
	"time"

	"foxing/datasets/internal/receipt"
	"foxing/datasets/internal/shard"
	"foxing/internal/files"
	"foxing/pipeline"
)

// shownRejects is how many rejects a run into a folder prints, since the folder lists them all.
const shownRejects = 10

// sink takes the workers' parcels in order, and writes them to a folder or a stream.
type sink struct {
	output   Output
	progress *pipeline.Progress
	started  time.Time

	stream     *shard.StreamWriter
	readerLeft bool

	folder *shard.Folder
	shard  *shard.Shard
	hider  *strings.Replacer
	probes []shard.Probe // of the dataset's first units, as far as this run has made them

	receipt  *receipt.Receipt // of the shard being written
	totals   receipt.Totals
	kept     int
	streamed map[string]int64 // rows, by split
	rejects  int64
}

func newSink(output Output, schema *shard.Schema, sources []string) (s *sink, err error) {
	s = &sink{output: output, started: time.Now(), streamed: map[string]int64{}}
	if output.Stream != nil {
		s.stream, err = shard.NewStreamWriter(output.Stream, schema)
	} else {
		s.folder, err = shard.Create(output.Folder, schema, output.Overwrite, sources...)
		s.hider = placeHider(sources)
	}
	return s, err
}

func (s *sink) take(p *parcel) error {
	if p.kept != nil {
		s.kept++
		s.totals.Add(p.kept)
		s.warn(p.kept.Rejects)
		s.progress.Resume(p.kept.Units)
		return nil
	}
	if s.receipt == nil {
		s.receipt = &receipt.Receipt{Shard: p.shard, Inputs: p.inputs, Tallies: map[string]int64{}}
	}
	s.receipt.Units += p.units
	for _, t := range p.tallies {
		s.receipt.Tallies[t.name] += t.count
	}
	s.warn(p.rejects)
	s.progress.Add(p.units)
	if err := s.write(p); err != nil || !p.last {
		return err
	}
	return s.endShard()
}

func (s *sink) write(p *parcel) error {
	if s.stream != nil {
		return s.writeStream(p.batch)
	}
	if s.shard == nil {
		s.shard = s.folder.NewShard(p.shard)
	}
	for _, reject := range p.rejects {
		reject.Source, reject.Reason = s.hider.Replace(reject.Source), s.hider.Replace(reject.Reason)
		s.receipt.Rejects = append(s.receipt.Rejects, reject)
	}
	s.probes = append(s.probes, p.probes...)
	return s.shard.Write(p.batch)
}

func (s *sink) writeStream(batch *shard.Batch) error {
	if err := s.stream.Write(batch); err != nil {
		return s.streamFailed(err)
	}
	return batch.Splits(func(split string, first, end int) error {
		s.streamed[split] += int64(end - first)
		return nil
	})
}

// streamFailed looks only at the stream's own errors: a worker's broken pipe is a real failure.
func (s *sink) streamFailed(err error) error {
	s.readerLeft = errors.Is(err, syscall.EPIPE) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, io.ErrClosedPipe)
	return err
}

func (s *sink) warn(rejects []receipt.Reject) {
	for _, reject := range rejects {
		s.rejects++
		if s.output.Warnings == nil || s.folder != nil && s.rejects > shownRejects {
			continue
		}
		s.progress.Close()
		if strings.HasPrefix(reject.Reason, reject.Source) {
			fmt.Fprintf(s.output.Warnings, "set aside %s\n", reject.Reason)
		} else {
			fmt.Fprintf(s.output.Warnings, "set aside %s: %s\n", reject.Source, reject.Reason)
		}
	}
}

func (s *sink) endShard() error {
	if s.shard != nil {
		// Before every commit, since a part that began at the same moment may draw otherwise.
		if err := s.folder.Agree(s.probes); err != nil {
			return err
		}
		if err := s.shard.Commit(s.receipt); err != nil {
			return err
		}
		s.release()
	}
	if s.receipt != nil {
		s.totals.Add(s.receipt)
		s.receipt = nil
	}
	return nil
}

func (s *sink) finish(units int64, description string) error {
	if err := s.endShard(); err != nil {
		return err
	}
	if s.stream != nil {
		return s.streamFailed(s.stream.Close())
	}
	return s.folder.Finish(units, description)
}

// release removes a shard that was not committed.
func (s *sink) release() {
	if s.shard != nil {
		s.shard.Release()
		s.shard = nil
	}
}

func (s *sink) summary() Summary {
	summary := Summary{Units: s.totals.Units, Rows: s.totals.Rows, Rejects: s.rejects, Tallies: s.totals.Tallies, KeptShards: s.kept}
	if s.stream != nil {
		summary.Rows = s.streamed
	}
	return summary
}

func (s *sink) report(summary Summary) {
	w := s.output.Progress
	if w == nil {
		w = io.Discard
	}
	rows := describeRows(summary.Rows)
	seconds := time.Since(s.started).Seconds()
	switch {
	case s.totals.Shards == 0:
		fmt.Fprintf(w, "part %d/%d has nothing to do: there are fewer shards than parts; smaller shards would give it some\n", s.output.Part.Index, s.output.Part.Count)
	case s.stream != nil:
		fmt.Fprintf(w, "streamed %s in %.1f s\n", rows, seconds)
	default:
		fmt.Fprintf(w, "%s: %s, %.1f MB, in %.1f s\n", s.output.Folder, rows, float64(s.totals.Bytes)/1e6, seconds)
	}
	if summary.KeptShards > 0 {
		fmt.Fprintf(w, "shards kept from an earlier run: %d of %d\n", summary.KeptShards, s.totals.Shards)
	}
	for _, name := range slices.Sorted(maps.Keys(summary.Tallies)) {
		fmt.Fprintf(w, "%s: %d\n", name, summary.Tallies[name])
	}
	if s.folder == nil || s.output.Warnings == nil {
		return
	}
	if s.folder.Note != "" {
		fmt.Fprintln(s.output.Warnings, s.folder.Note)
	}
	if summary.Rejects > 0 {
		fmt.Fprintf(s.output.Warnings, "set aside: %d, listed in %s\n", summary.Rejects, files.Join(s.output.Folder, shard.RejectsFile))
	}
}

func describeRows(bySplit map[string]int64) string {
	if len(bySplit) == 0 {
		return "no rows"
	}
	var splits []string
	for _, split := range slices.Sorted(maps.Keys(bySplit)) {
		splits = append(splits, fmt.Sprintf("%d %s", bySplit[split], split))
	}
	if len(splits) == 1 && strings.HasPrefix(splits[0], "1 ") {
		return splits[0] + " row"
	}
	return strings.Join(splits, " and ") + " rows"
}
