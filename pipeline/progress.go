package pipeline

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	redrawEvery = 200 * time.Millisecond // lively to the eye, and no measurable cost
	logEvery    = 30 * time.Second       // under 3,000 lines a day
)

// Progress shows how far a run has come: as a bar on a terminal, and as plain lines elsewhere.
// It is safe for concurrent use.
type Progress struct {
	mutex          sync.Mutex
	out            io.Writer
	bar            *progressbar.ProgressBar // nil in a log
	noun           string
	done, total    int64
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
		p.every = redrawEvery
		p.bar = progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(out), progressbar.OptionSetItsString(noun),
			progressbar.OptionShowCount(), progressbar.OptionShowIts(), progressbar.OptionSetWidth(24),
			progressbar.OptionClearOnFinish(), progressbar.OptionSetSpinnerChangeInterval(0))
	}
	return p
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
	if p.bar != nil {
		_ = p.bar.Set64(p.done) // a bar that cannot be drawn is no reason to stop
		return
	}
	rate := float64(p.done) / time.Since(p.started).Seconds()
	if p.total <= 0 || p.done == 0 {
		fmt.Fprintf(p.out, "%d %s, %.1f a second\n", p.done, p.noun, rate)
		return
	}
	left := time.Duration(float64(p.total-p.done)/rate) * time.Second
	fmt.Fprintf(p.out, "%d of %d %s, %.1f a second, %s left\n", p.done, p.total, p.noun, rate, left)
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
