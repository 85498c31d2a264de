package files

import (
	"errors"
	"fmt"
	"io/fs"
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
	if !At(name).OnDisk() {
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
	return At(path).system.append(path, fmt.Appendf(nil, "%s %q\n", hash, base))
}
