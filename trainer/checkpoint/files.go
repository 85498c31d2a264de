package checkpoint

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// WriteWhole replaces a file in one step: a reader, or a run after a crash, finds the old or the new.
func WriteWhole(path string, write func(io.Writer) error) error {
	draft := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".draft")
	file, err := os.Create(draft)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	err = write(buffered)
	for _, finish := range []func() error{buffered.Flush, file.Sync, file.Close, func() error { return os.Rename(draft, path) }} {
		if err == nil {
			err = finish()
		}
	}
	if err != nil {
		_, _ = file.Close(), os.Remove(draft)
		if onDraft, ok := errors.AsType[*os.PathError](err); ok {
			err = onDraft.Err
		}
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

// WriteJSON replaces a file with an indented value, in one step.
func WriteJSON(path string, value any) error {
	return WriteWhole(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	})
}

// ReadJSON fills a value from a file. The error of a missing file is [os.ErrNotExist].
func ReadJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s cannot be read: %w", path, err)
	}
	return nil
}
