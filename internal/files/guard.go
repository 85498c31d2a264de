package files

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// ErrInTheWay is in every refusal of a [Guard]. ErrEdited is also in those that ReplaceEdited lifts.
var (
	ErrInTheWay = errors.New("is in the way")
	ErrEdited   = errors.New("it was changed after Foxing wrote it")
)

// Guard writes the files of one command. It replaces a file only if Foxing wrote it, as the
// folder's [Ledger] proves, and never one of the command's inputs. The zero value is ready, and
// safe for concurrent use once its fields are set.
type Guard struct {
	Inputs        []string // the files that the command reads, under any of their names
	ReplaceEdited bool     // also replace a file that was changed after Foxing wrote it

	ledger     ledger
	identify   sync.Once
	identities map[string]bool // of Inputs
}

// Check fails if a file may not be written. A command asks before it does long work.
func (g *Guard) Check(name string) error {
	_, err := g.admit(name, "")
	return err
}

// CheckData is Check for known contents, which are never in their own way.
func (g *Guard) CheckData(name string, data []byte) error {
	_, err := g.admit(name, hexHash(data))
	return err
}

// Write is [WriteWhole]. A file that already holds the data is left as it is.
func (g *Guard) Write(name string, data []byte) error {
	if isDevice(name) {
		return writeDevice(name, writing(data))
	}
	hash := hexHash(data)
	if there, err := g.admit(name, hash); there || err != nil {
		return err
	}
	// The entry comes first, so that no kill leaves a file of ours that the ledger lacks.
	if err := g.ledger.add(name, hash); err != nil {
		return err
	}
	return WriteWhole(name, data)
}

// Replace is [Replace], and makes the folders above the file.
func (g *Guard) Replace(name string, write func(io.Writer) error) error {
	if isDevice(name) {
		return writeDevice(name, write)
	}
	if err := At(Dir(name)).MkdirAll(); err != nil {
		return err
	}
	return Replace(name, func(w io.Writer) error {
		hasher := sha256.New()
		if err := write(io.MultiWriter(w, hasher)); err != nil {
			return err
		}
		hash := fmt.Sprintf("%x", hasher.Sum(nil))
		if _, err := g.admit(name, hash); err != nil {
			return err
		}
		return g.ledger.add(name, hash)
	})
}

// Remove deletes a file if it is there and could be replaced.
func (g *Guard) Remove(name string) error {
	if err := g.Check(name); err != nil {
		return err
	}
	if err := At(name).Remove(); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Wrote reports whether Foxing has ever written a file of this name, whatever it holds now.
func (g *Guard) Wrote(name string) (bool, error) {
	hashes, err := g.ledger.hashes(name)
	return len(hashes) > 0, Outage(err) // a ledger that cannot be read proves nothing
}

// admit also reports whether the file has the wanted hash already.
func (g *Guard) admit(name, wanted string) (there bool, _ error) {
	refuse := func(reason string) error { return fmt.Errorf("%s %w: %s", name, ErrInTheWay, reason) }
	info, err := At(name).Stat()
	switch {
	case errors.Is(err, fs.ErrNotExist), isDevice(name):
		return false, nil
	case err != nil:
		return false, err
	case info.IsDir():
		return false, refuse("it is a folder")
	case g.isInput(name):
		return false, refuse("it is an input of this command; write somewhere else")
	case info.Size() == 0: // as mktemp or a power cut leaves it
		return false, nil
	}
	found, err := At(name).Hash()
	if err != nil || found == wanted {
		return err == nil, err
	}
	written, err := g.ledger.hashes(name)
	switch {
	case err != nil:
		return false, err
	case len(written) == 0:
		return false, refuse("Foxing has no record of writing it; move it, or write somewhere else")
	case !slices.Contains(written, found) && !g.ReplaceEdited:
		return false, fmt.Errorf("%s %w: %w; move it, or write somewhere else", name, ErrInTheWay, ErrEdited)
	}
	return false, nil
}

func (g *Guard) isInput(name string) bool {
	g.identify.Do(func() {
		g.identities = map[string]bool{}
		for _, input := range g.Inputs {
			g.identities[Identity(input)] = true
		}
		delete(g.identities, "")
	})
	return g.identities[Identity(name)]
}

// Identity is the same for all the names of one file or folder, links included, and empty if there
// is none on this machine.
func Identity(name string) string {
	if !At(name).OnDisk() {
		return Join(name)
	}
	info, err := os.Stat(name)
	if err != nil {
		return ""
	}
	system := info.Sys().(*syscall.Stat_t)
	return fmt.Sprint(system.Dev, system.Ino)
}

func hexHash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func writing(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.Copy(w, bytes.NewReader(data))
		return err
	}
}

// isDevice reports whether a name stands for a pipe, a terminal or a file that the shell has opened.
func isDevice(name string) bool {
	if name == "/dev/stdout" || name == "/dev/stderr" || strings.HasPrefix(filepath.Clean(name), "/dev/fd/") {
		return true
	}
	info, err := os.Stat(name)
	return err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeCharDevice) != 0
}

func writeDevice(name string, write func(io.Writer) error) error {
	device, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return errors.Join(write(device), device.Close())
}
