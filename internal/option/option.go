// Package option words the errors that name an option. A Go program sees the name of a field, and
// a command's user the flag that sets it.
package option

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

type optionError struct {
	error
	forCommand string
}

func (e optionError) Unwrap() error { return e.error }

var mention = regexp.MustCompile(`\{([^{|}]+)\|([^{|}]+)\}`)

// Errorf is [fmt.Errorf] with a format that gives both names, as in "{ShardSize|--shard-size} is %d".
func Errorf(format string, args ...any) error {
	forCommand := fmt.Errorf(mention.ReplaceAllString(format, "$2"), args...)
	return optionError{fmt.Errorf(mention.ReplaceAllString(format, "$1"), args...), Message(forCommand)}
}

// Message returns the text of any error, with flags for the options that it names.
func Message(err error) string {
	if named, ok := errors.AsType[optionError](err); ok {
		return strings.Replace(err.Error(), named.Error(), named.forCommand, 1)
	}
	return err.Error()
}
