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

// Replace writes a local file of any size in one step: a reader, or a run after a power cut, finds
// the old or the new.
func Replace(name string, write func(io.Writer) error) error {
	err := viaDraft(name, func(draft *os.File) error {
		buffered := bufio.NewWriter(draft)
		return cmp.Or(draft.Truncate(0), write(buffered), buffered.Flush(), draft.Sync())
	})
	if onDraft, ok := errors.AsType[*fs.PathError](err); ok {
		err = onDraft.Err
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", name, err)
	}
	return nil
}

// viaDraft fills a hidden file, which a killed process may have left, and then gives it the name.
func viaDraft(name string, fill func(*os.File) error) error {
	draft, err := Claim(filepath.Join(filepath.Dir(name), "."+filepath.Base(name)+".draft"))
	if err != nil {
		return err
	}
	defer draft.Close()
	if err = fill(draft); err == nil {
		err = os.Rename(draft.Name(), name)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
	}
	return err
}

// ReplaceJSON is [Replace] with an indented value.
func ReplaceJSON(name string, value any) error {
	return Replace(name, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	})
}

// ReadJSON fills a value from a local file. The error of a missing file is [fs.ErrNotExist].
func ReadJSON(name string, into any) error {
	data, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s cannot be read: %w", name, err)
	}
	return nil
}
