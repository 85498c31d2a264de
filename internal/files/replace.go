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
)

// Replace is [WriteWhole] for a local file that may be too large for memory, and that must outlast a power cut.
func Replace(name string, write func(io.Writer) error) error {
	draft, err := claimDraft(name)
	if err == nil {
		defer draft.Close()
		buffered := bufio.NewWriter(draft)
		if err = cmp.Or(draft.Truncate(0), write(buffered), buffered.Flush(), draft.Sync()); err == nil {
			err = Publish(draft, name)
		} else {
			_ = os.Remove(draft.Name()) // the first error is the cause
		}
	}
	if onDraft, ok := errors.AsType[*fs.PathError](err); ok {
		err = onDraft.Err
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", name, err)
	}
	return nil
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
