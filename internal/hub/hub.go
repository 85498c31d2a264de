// Package hub finds a model's files: in a local folder, or else on the Hugging Face hub, from which
// they are downloaded into the cache that Python's libraries use.
package hub

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gomlx/go-huggingface/hub"
)

// File is a file to find.
type File struct {
	Names    []string // the first of these that the model has is taken
	Optional bool
}

// Required is a file that the model must have under one of these names.
func Required(names ...string) File { return File{Names: names} }

// Optional is a file that the model may lack.
func Optional(names ...string) File { return File{Names: names, Optional: true} }

// hubName is the form owner/model.
var hubName = regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`)

// Folder returns a local folder that holds the files, of which one at least must be required. The
// model is such a folder already, or a name on the hub.
func Folder(ctx context.Context, model string, files ...File) (string, error) {
	info, err := os.Stat(model)
	switch {
	case err == nil && info.IsDir():
		if _, err := choose(files, func(name string) bool { return exists(filepath.Join(model, name)) }); err != nil {
			return "", fmt.Errorf("%s: %w", model, err)
		}
		return model, nil
	case err == nil:
		return "", fmt.Errorf("%s is a file; name the folder that holds %s", model, files[0].Names[0])
	case !hubName.MatchString(model) || exists(filepath.Dir(model)): // a mistyped local path is not sent to the hub
		return "", fmt.Errorf("%s: %w", model, errors.Unwrap(err))
	}
	folder, err := download(ctx, model, files)
	if err != nil {
		return "", fmt.Errorf("%s is not on this computer, and the Hugging Face hub did not serve it: %w", model, err)
	}
	return folder, nil
}

func download(ctx context.Context, model string, files []File) (string, error) {
	repository := hub.New(model).WithProgressBar(false)
	repository.Verbosity = 0 // it would print on stdout
	if err := repository.DownloadInfo(false); err != nil {
		return "", err
	}
	names, err := choose(files, repository.HasFile)
	if err != nil {
		return "", err
	}
	paths, err := repository.DownloadFilesCtx(ctx, names...)
	if err != nil {
		return "", err
	}
	return filepath.Dir(paths[0]), nil
}

func choose(files []File, has func(name string) bool) (names []string, err error) {
	for _, file := range files {
		if i := slices.IndexFunc(file.Names, has); i >= 0 {
			names = append(names, file.Names[i])
		} else if !file.Optional {
			return nil, fmt.Errorf("it has no %s", strings.Join(file.Names, " or "))
		}
	}
	return names, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
