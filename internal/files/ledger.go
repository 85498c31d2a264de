package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
)

// Ledger is the hidden file in which a [Guard] notes the name and the hash of all that it writes
// into a folder. Nothing can be appended in a bucket, so there it is a folder with an entry a file.
const Ledger = ".foxing-written"

// ledger reads each folder's entries once.
type ledger struct {
	mutex sync.Mutex
	read  map[string]map[string][]string // the hashes of each name, by the path of the ledger
}

func ledgerOf(name string) string {
	if Remote(name) {
		return Join(Dir(name), Ledger, filepath.Base(name))
	}
	return Join(Dir(name), Ledger)
}

// hashes returns those of every version of a file that Foxing wrote.
func (l *ledger) hashes(name string) ([]string, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	path := ledgerOf(name)
	if entries, known := l.read[path]; known {
		return entries[filepath.Base(name)], nil
	}
	data, err := ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	entries := map[string][]string{}
	for line := range strings.Lines(string(data)) {
		hash, quoted, _ := strings.Cut(strings.TrimSpace(line), " ")
		if base, err := strconv.Unquote(quoted); err == nil {
			entries[base] = append(entries[base], hash)
		}
	}
	if l.read == nil {
		l.read = map[string]map[string][]string{}
	}
	l.read[path] = entries
	return entries[filepath.Base(name)], nil
}

func (l *ledger) add(name, hash string) error {
	path, base := ledgerOf(name), filepath.Base(name)
	l.mutex.Lock()
	if entries, known := l.read[path]; known {
		entries[base] = append(entries[base], hash)
	}
	l.mutex.Unlock()
	entry := fmt.Appendf(nil, "%s %q\n", hash, base)
	if Remote(name) {
		earlier, err := ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return WriteWhole(path, append(earlier, entry...))
	}
	if err := MkdirAll(Dir(name)); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	lock(file) // on NFS, appends from two machines overwrite each other without it
	_, err = file.Write(entry)
	return errors.Join(err, file.Close())
}
