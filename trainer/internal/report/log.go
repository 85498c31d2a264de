// Package report tells the user how a run or a model is doing: on the screen, in metrics.jsonl,
// to TensorBoard and in pictures.
package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"foxing/pipeline"
	"foxing/trainer/internal/learn"
	"foxing/trainer/internal/metric"
)

const (
	// linesPerRun sets the default gap between the lines of metrics.jsonl, within the next two.
	linesPerRun                   = 1000
	shortestPeriod, longestPeriod = 10, 100
	validationPrefix              = "validation_"
)

// LogOptions say what a log covers.
type LogOptions struct {
	Screen      io.Writer // may be nil
	Step, Steps int64     // taken so far, and planned
	Every       int64     // steps between lines; 0 picks a number
	Batches     bool      // also keep batches.jsonl
}

// Step is what one training step gave and took.
type Step struct {
	learn.Result
	Samples    int
	Wait, Work time.Duration
}

// Row is one sample of a batch.
type Row struct {
	Origin string `json:"origin"`
	Index  int64  `json:"index"`
	Masked []int  `json:"masked,omitempty"`
	Lesson any    `json:"lesson,omitempty"` // what a reader was shown and asked
}

// Log records a run.
type Log struct {
	folder           string
	options          LogOptions
	progress         *pipeline.Progress
	metrics, batches *os.File
	events           *os.File
	began            time.Time       // as if the run had never been stopped
	history          []metric.Scores // the lines of metrics.jsonl
	step             int64
	pending          []Step // since the last line
}

// OpenLog continues the run folder's log from a step. Later lines, from before a crash, are dropped.
func OpenLog(folder string, options LogOptions) (*Log, error) {
	options.Every = cmp.Or(options.Every, min(max(options.Steps/linesPerRun, shortestPeriod), longestPeriod))
	l := &Log{folder: folder, options: options, step: options.Step, began: time.Now()}
	events, seconds := firstEvent(), 0.0
	var err error
	l.metrics, err = reopen(filepath.Join(folder, "metrics.jsonl"), options.Step, func(line []byte) {
		var scores metric.Scores
		if json.Unmarshal(line, &scores) == nil {
			l.history, events, seconds = append(l.history, scores), append(events, eventOf(line)...), scores["seconds"]
		}
	})
	if err != nil {
		return nil, err
	}
	l.began = l.began.Add(-time.Duration(seconds * float64(time.Second)))
	if l.events, err = rewrite(filepath.Join(folder, EventsName), events); err != nil {
		return nil, errors.Join(err, l.metrics.Close())
	}
	if options.Batches {
		l.batches, err = reopen(filepath.Join(folder, "batches.jsonl"), options.Step, func([]byte) {})
		if err != nil {
			return nil, errors.Join(err, l.metrics.Close(), l.events.Close())
		}
	}
	l.progress = pipeline.NewProgress(options.Screen, "steps", options.Steps)
	l.progress.Resume(options.Step)
	return l, nil
}

// reopen opens a file of JSON lines for appending after those up to a step, which it shows to keep.
func reopen(path string, step int64, keep func(line []byte)) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(file)
	var size int64
	for line := range bytes.Lines(data) {
		var numbered struct{ Step int64 }
		if !bytes.HasSuffix(line, []byte("\n")) || json.Unmarshal(line, &numbered) != nil || numbered.Step > step {
			break
		}
		keep(line)
		size += int64(len(line))
	}
	err = errors.Join(err, file.Truncate(size))
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// rewrite opens a file for writing after some contents. It stays the same file, which TensorBoard may have open.
func rewrite(path string, contents []byte) (*os.File, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	if _, err := file.Write(contents); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// Say shows a message.
func (l *Log) Say(message string) { l.progress.Println(message) }

// Step counts one more step. The first has a line to itself, as its time is mostly compilation.
func (l *Log) Step(step Step) error {
	// A line is written only once the next step is known not to bring a validation to it.
	if l.step%l.options.Every == 0 || l.step == l.options.Step+1 {
		if err := l.Flush(nil); err != nil {
			return err
		}
	}
	l.step, l.pending = l.step+1, append(l.pending, step)
	l.progress.Status(status(l.summary()))
	l.progress.Add(1)
	return nil
}

func status(line metric.Scores) string {
	return fmt.Sprintf("loss %.4f, %.1f samples a second, %.1f%% waiting for input", line["loss"], line["samples_per_second"], 100*line["input_wait"])
}

// summary averages the steps since the last line.
func (l *Log) summary() metric.Scores {
	var samples, loss, norm float64
	var wait, work time.Duration
	for _, step := range l.pending {
		samples, loss, norm = samples+float64(step.Samples), loss+step.Loss, norm+step.GradientNorm
		wait, work = wait+step.Wait, work+step.Work
	}
	count, seconds := float64(len(l.pending)), (wait + work).Seconds()
	return metric.Scores{
		"step": float64(l.step), "loss": loss / count, "gradient_norm": norm / count,
		"learning_rate": l.pending[len(l.pending)-1].Rate, "samples_per_second": samples / seconds, "input_wait": wait.Seconds() / seconds,
	}
}

// Flush writes a line for the steps that have none, with the scores of a validation after them.
func (l *Log) Flush(validation metric.Scores) error {
	line, heading := metric.Scores{"step": float64(l.step)}, fmt.Sprintf("step %d:", l.step)
	if len(l.pending) > 0 {
		line = l.summary()
		heading += " " + status(line) + ";"
	} else if len(validation) == 0 {
		return nil
	}
	var said []string
	for _, name := range slices.Sorted(maps.Keys(validation)) {
		line[validationPrefix+name] = validation[name]
		if guess, ok := validation[metric.Constant+name]; ok {
			said = append(said, fmt.Sprintf("%s %.4g (constant %.4g)", name, validation[name], guess))
		} else if !strings.HasPrefix(name, metric.Constant) {
			said = append(said, fmt.Sprintf("%s %.4g", name, validation[name]))
		}
	}
	if len(said) > 0 {
		l.Say(heading + " validation: " + strings.Join(said, ", "))
	}
	return l.write(line)
}

func (l *Log) write(line metric.Scores) error {
	now := time.Now()
	line["time"], line["seconds"] = float64(now.UnixMilli())/1000, float64(now.Sub(l.began).Milliseconds())/1000
	line["peak_memory"] = peakMemory()
	l.history, l.pending = append(l.history, line), l.pending[:0]
	text, err := json.Marshal(line)
	if err != nil {
		return err
	}
	_, err = l.metrics.Write(append(text, '\n'))
	_, eventErr := l.events.Write(eventOf(text))
	return cmp.Or(err, eventErr)
}

// Batch lists the rows of the last step.
func (l *Log) Batch(rows []Row) error {
	return json.NewEncoder(l.batches).Encode(map[string]any{"step": l.step, "rows": rows})
}

// Close writes what is left.
func (l *Log) Close() error {
	l.progress.Close()
	err := errors.Join(l.Flush(nil), l.metrics.Close(), l.events.Close())
	if l.batches != nil {
		err = errors.Join(err, l.batches.Close())
	}
	return err
}
