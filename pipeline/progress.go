package pipeline

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"foxing/internal/plural"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	redrawEvery = 200 * time.Millisecond // lively to the eye, and no measurable cost
	barWidth    = 10                     // leaves room for the words on 80 columns
	logEvery    = 30 * time.Second       // under 3,000 lines a day
)

// Progress shows how far a run has come: as a bar on a terminal, and as plain lines elsewhere.
// It is safe for concurrent use.
type Progress struct {
	mutex          sync.Mutex
	out            io.Writer
	bar            *progressbar.ProgressBar // nil in a log
	terminal       int
	noun           string
	status         string
	done, total    int64
	resumed        int64 // done before this run began
	started, shown time.Time
	every          time.Duration
}

// NewProgress counts things called noun ("pages") toward total, which is 0 if unknown.
// With a nil writer it shows nothing.
func NewProgress(out io.Writer, noun string, total int64) *Progress {
	if out == nil {
		out = io.Discard
	}
	now := time.Now()
	p := &Progress{out: out, noun: noun, total: total, started: now, shown: now, every: logEvery}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		if total <= 0 {
			total = -1 // a spinner
		}
		p.every, p.terminal = redrawEvery, int(file.Fd())
		p.bar = progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(out), progressbar.OptionSetWidth(barWidth),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
			progressbar.OptionShowDescriptionAtLineEnd(),
			progressbar.OptionClearOnFinish(), progressbar.OptionSetSpinnerChangeInterval(0))
	}
	return p
}

// Resume starts from a count that an earlier run reached, which is left out of the rate.
func (p *Progress) Resume(done int64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done += done
	p.resumed += done
}

// Status sets a text to show after the counts, such as the latest loss.
func (p *Progress) Status(text string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.status = text
}

// Add counts n more as done.
func (p *Progress) Add(n int64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done += n
	if time.Since(p.shown) < p.every {
		return
	}
	p.shown = time.Now()
	if p.bar == nil {
		fmt.Fprintln(p.out, p.line())
		return
	}
	line := []rune(p.line())
	if columns, _, err := term.GetSize(p.terminal); err == nil && columns > 2*barWidth {
		line = line[:min(len(line), columns-2*barWidth)] // a line that wraps cannot be redrawn
	}
	_ = p.bar.Set64(p.done) // a bar that cannot be drawn is no reason to stop
	p.bar.Describe(string(line))
}

func (p *Progress) line() string {
	rate := float64(p.done-p.resumed) / time.Since(p.started).Seconds()
	line := fmt.Sprintf("%s, %.1f a second", plural.Count(p.done, p.noun), rate)
	if p.total > 0 && rate > 0 {
		left := time.Duration(float64(p.total-p.done)/rate) * time.Second
		line = fmt.Sprintf("%d of %s, %.1f a second, %s left", p.done, plural.Count(p.total, p.noun), rate, left)
	}
	if p.status != "" {
		line += ", " + p.status
	}
	return line
}

// Println writes a message on a line of its own, clear of the bar.
func (p *Progress) Println(message string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.clear()
	fmt.Fprintln(p.out, message)
}

// Close takes the bar off the screen.
func (p *Progress) Close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.clear()
}

func (p *Progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
