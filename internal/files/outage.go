package files

import (
	"errors"
	"io/fs"
)

// outage is a bucket's failure to serve a request. It says nothing about the file.
type outage struct{ error }

func (o outage) Unwrap() error { return o.error }

// Outage returns the failure of a bucket that is in err, or nil. Code that would go on after an
// error, without the file or with the file set aside, must return this instead.
func Outage(err error) error {
	if found, ok := errors.AsType[outage](err); ok {
		return found
	}
	return nil
}

// failed names the URL in an error. All but the absence of a file is an outage.
func failed(operation, url string, cause error) error {
	if cause == nil || Outage(cause) != nil {
		return cause
	}
	err := &fs.PathError{Op: operation, Path: url, Err: cause}
	if errors.Is(cause, fs.ErrNotExist) {
		return err
	}
	return outage{err}
}
