package files

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Replace is [WriteWhole] for a local file that may be too large for memory, and that must outlast a power cut.
func Replace(name string, write func(io.Writer) error) error {
	return throughDraft(name, func(draft *os.File) error {
		buffered := bufio.NewWriter(draft)
		if err := write(buffered); err != nil {
			return err
		}
		return cmp.Or(buffered.Flush(), draft.Sync())
	})
}

// throughDraft fills a hidden file beside a local one, and then puts it in that one's place.
func throughDraft(name string, fill func(draft *os.File) error) error {
	draft, err := claim(filepath.Join(filepath.Dir(name), "."+filepath.Base(name)+".draft"))
	if err != nil {
		return writingError(name, err)
	}
	defer draft.Close()
	if err := cmp.Or(fill(draft), cutHere(draft)); err != nil {
		_ = os.Remove(draft.Name()) // the first error is the cause
		return writingError(name, err)
	}
	return writingError(name, disk{}.publish(draft, name))
}

// cutHere drops the rest of a longer draft that a killed process left. Emptying it beforehand would
// make ext4 flush every file on closing.
func cutHere(draft *os.File) error {
	size, err := draft.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	return draft.Truncate(size)
}

// writingError names the file that the user expects, not the hidden one.
func writingError(name string, err error) error {
	if err == nil || errors.Is(err, ErrInTheWay) || Outage(err) != nil {
		return err
	}
	if onDraft, ok := errors.AsType[*fs.PathError](err); ok {
		err = onDraft.Err
	}
	return fmt.Errorf("writing %s: %w", name, err)
}

// ReplaceJSON is [Replace] with an indented value.
func ReplaceJSON(name string, value any) error {
	return Replace(name, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	})
}

// ReadJSON fills each value from a local file. The error of a missing file is [fs.ErrNotExist].
func ReadJSON(name string, into ...any) error {
	data, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	for _, value := range into {
		if err := json.Unmarshal(data, value); err != nil {
			return fmt.Errorf("%s cannot be read: %w", name, err)
		}
	}
	return nil
}
