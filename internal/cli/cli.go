// Package cli holds what Foxing's programs share: parsing, signals, exit statuses, and the flags
// that say where a dataset goes.
package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"runtime/pprof"
	"syscall"

	"github.com/alecthomas/kong"

	"foxing/datasets"
	"foxing/internal/files"
	"foxing/internal/option"
	"foxing/recipe"
)

// The exit statuses.
const (
	statusDone = iota
	statusFailed
	statusUsage
	statusRejects
)

// ErrRejects ends a program with status 3 and no further message: the work is done, but some
// inputs were set aside, and have been listed.
var ErrRejects = errors.New("some inputs were set aside")

type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// Usagef returns an error that ends the program with status 2.
func Usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

// A Program is a group of commands, such as synth.
type Program struct {
	// Name is the program as it is typed: "synth", or "foxing synth".
	Name string
	// Description heads the help. Its indented lines are kept as they are.
	Description string
	// Commands points to a kong grammar. A command has the method Run(context.Context) error, and
	// may have Help() string for its examples.
	Commands any
	Options  []kong.Option
	// HeapGrowth, unless 0, is the megabytes by which the heap may grow between collections.
	HeapGrowth int
}

// Main runs the command that args choose, and exits. The first SIGINT or SIGTERM cancels the
// command's context, and the second kills the process.
func (p Program) Main(args []string) {
	if p.HeapGrowth > 0 && os.Getenv("GOGC") == "" {
		limitHeapGrowth(p.HeapGrowth)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	// With a listener, writing to a closed pipe is an error to handle, not the end of the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	followOwner()
	enableBuckets(ctx)
	os.Exit(p.run(ctx, args))
}

func (p Program) run(ctx context.Context, args []string) int {
	var common struct {
		Version    kong.VersionFlag `help:"Print the version."`
		CPUProfile string           `name:"cpu-profile" hidden:"" help:"Write a profile for go tool pprof."`
	}
	parser := kong.Must(p.Commands, append([]kong.Option{
		kong.Name(p.Name), kong.Description(p.Description), kong.Embed(&common),
		kong.Vars{"version": p.Name + " (Foxing) " + datasets.Version},
		kong.DynamicCommand("completion", "Print the script that has a shell complete commands and flags.", "", &completionCommand{program: p.Name}),
		Choices("recipe", recipe.Names()), Choices("format", []string{"parquet", "arrow", "webdataset", "files"}),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 110}),
	}, p.Options...)...)
	if len(args) == 0 {
		parser.Stdout = parser.Stderr
		parser.Exit = func(int) { os.Exit(statusUsage) }
		args = []string{"--help"}
	}
	if args[0] == completeWord {
		for _, offer := range completions(parser.Model, args[1:]) {
			fmt.Fprintln(parser.Stdout, offer)
		}
		return statusDone
	}
	command, err := parse(parser, args)
	if err == nil {
		err = profiled(common.CPUProfile, func() error { return command.Run() })
		err = cmp.Or(files.Outage(err), err) // what was wrapped around it may blame the file
	}
	switch {
	case err == nil || readerLeft(err):
		return statusDone
	case errors.Is(err, ErrRejects):
		return statusRejects
	case ctx.Err() != nil && (errors.Is(err, context.Canceled) || errors.Is(err, context.Cause(ctx))):
		err = errors.New("interrupted")
	}
	fmt.Fprintf(parser.Stderr, "%s: %s\n", p.Name, option.Message(err))
	if errors.As(err, new(usageError)) {
		return statusUsage
	}
	return statusFailed
}

// readerLeft tells that stdout was piped into a program, such as head, that has seen enough.
func readerLeft(err error) bool {
	failure, ok := errors.AsType[*fs.PathError](err)
	return ok && failure.Path == os.Stdout.Name() && errors.Is(failure, syscall.EPIPE)
}

func parse(parser *kong.Kong, args []string) (*kong.Context, error) {
	if err := checkArguments(args); err != nil {
		return nil, err
	}
	command, err := parser.Parse(args)
	if err != nil {
		return nil, Usagef("%w (see %s --help)", err, parser.Model.Name)
	}
	return command, checkOut(command)
}

func profiled(path string, work func() error) error {
	if path == "" {
		return work()
	}
	var guard files.Guard
	var profile bytes.Buffer
	if err := guard.Check(path); err != nil {
		return err
	}
	if err := pprof.StartCPUProfile(&profile); err != nil {
		return err
	}
	err := work()
	pprof.StopCPUProfile()
	return cmp.Or(guard.Write(path, profile.Bytes()), err)
}

// Finish turns the results of [datasets.Run] into the error that gives the right exit status.
func Finish(summary datasets.Summary, err error) error {
	if err == nil && summary.Rejects > 0 {
		return ErrRejects
	}
	return err
}
