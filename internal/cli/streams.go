package cli

import (
	"io"
	"os"
	"slices"
	"strconv"

	"golang.org/x/term"

	"foxing/scan"
)

// IsStream reports whether a command's input is stdin.
func IsStream(paths []string) bool { return slices.Equal(paths, []string{"-"}) }

// CheckStdin refuses to wait for an Arrow stream from a keyboard.
func CheckStdin() error {
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return Usagef("- reads an Arrow stream: pipe one in, or name a file")
	}
	return nil
}

// OutputFor is [FileFlags.Output] for a command that answers a stream of requests with a stream.
func (f *FileFlags) OutputFor(paths []string) (scan.Output, error) {
	switch {
	case !IsStream(paths):
		return f.Output()
	case f.Out != "-" || f.Part.Count > 1:
		return scan.Output{}, Usagef("a stream is answered by a stream: give --out -, and no --part")
	case term.IsTerminal(int(os.Stdout.Fd())):
		return scan.Output{}, Usagef("--out - writes binary data: pipe it into a program")
	}
	if err := CheckStdin(); err != nil {
		return scan.Output{}, err
	}
	return scan.Output{Workers: f.Workers}, CheckWorkers(f.Workers)
}

// followOwner ends the process when the program that started it has ended, in whatever way. That
// program holds the other end of the pipe whose descriptor is in FOXING_OWNER_FD.
func followOwner() {
	const variable = "FOXING_OWNER_FD"
	descriptor, err := strconv.ParseUint(os.Getenv(variable), 10, 31)
	if err != nil {
		return
	}
	_ = os.Unsetenv(variable) // our own children lack the pipe
	go func() {
		if _, err := io.Copy(io.Discard, os.NewFile(uintptr(descriptor), variable)); err == nil {
			os.Exit(statusFailed)
		}
	}()
}
