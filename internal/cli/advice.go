package cli

import (
	"errors"
	"fmt"

	"foxing/datasets/glue"
	"foxing/synth/corpus"
)

// remedies are the errors of libraries that end in advice, with the flags that follow it.
var remedies = []struct {
	advice error
	flags  string
}{
	{corpus.ErrColumn, "--text-column"},
	{corpus.ErrEncoding, "--encoding"},
	{glue.ErrColumns, "--text-column and --label-column"},
	{glue.ErrLabels, "--classes, --regression or --label-column"},
}

// nameFlags ends a library's advice with the flags that follow it.
func nameFlags(err error) error {
	for _, remedy := range remedies {
		if errors.Is(err, remedy.advice) {
			return fmt.Errorf("%w with %s", err, remedy.flags)
		}
	}
	return err
}
