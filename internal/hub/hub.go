// Package hub finds a model's files: in a local folder, or else on the Hugging Face hub, from which
// they are downloaded into the cache that Python's libraries use. It follows huggingface_hub's
// environment variables.
package hub

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"foxing/internal/files"
)

// File is a file to find.
type File struct {
	names    []string // the first of these that the model has is taken
	optional bool
	decisive bool
}

// Required is a file that the model must have under one of these names.
func Required(names ...string) File { return File{names: names} }

// Optional is a file that the model may lack, and that a cache need not have heard of.
func Optional(name string) File { return File{names: []string{name}, optional: true} }

// Decisive is a file that the model may lack, but whose absence changes results. A cache must hold
// it, or the hub's word that there is none.
func Decisive(name string) File { return File{names: []string{name}, optional: true, decisive: true} }

// hubName is the form owner/model, or model alone as the oldest are still called.
var hubName = regexp.MustCompile(`^(\w[\w.-]*/)?\w[\w.-]*$`)

// fileEndings mark a name as that of a local file.
var fileEndings = []string{".json", ".safetensors", ".bin", ".model", ".txt", ".yaml"}

// Folder returns a local folder that holds the files, of which the first must be required. The
// model is such a folder already, or a name on the hub.
func Folder(ctx context.Context, model string, wanted ...File) (string, error) {
	info, err := os.Stat(model)
	switch {
	case err == nil && info.IsDir():
		if err := findAll(wanted, func(_ File, name string) (bool, error) { return files.Exists(filepath.Join(model, name)), nil }); err != nil {
			return "", fmt.Errorf("%s: %w", model, err)
		}
		return model, nil
	case err == nil:
		return "", fmt.Errorf("%s is a file; name the folder that holds %s", model, wanted[0].names[0])
	case !mayBeOnHub(model):
		return "", fmt.Errorf("%s: %w", model, errors.Unwrap(err))
	}
	folder, failure := fromHub(ctx, model, wanted)
	if failure != nil {
		return "", fmt.Errorf("%s: %w, and the Hugging Face hub did not serve it: %w%s", model, errors.Unwrap(err), failure, advice(failure, model, wanted))
	}
	return folder, nil
}

// Kept is [Folder], but does not ask the hub for a newer version of what the cache holds whole.
func Kept(ctx context.Context, model string, wanted ...File) (string, error) {
	if home, err := readEnvironment(); err == nil && !files.Exists(model) && mayBeOnHub(model) {
		if folder, lack := home.cacheOf(model).find(wanted); lack == nil {
			return folder, nil
		}
	}
	return Folder(ctx, model, wanted...)
}

func (e environment) cacheOf(model string) cache {
	return cache{filepath.Join(e.cache, "models--"+strings.ReplaceAll(model, "/", "--"))}
}

// mayBeOnHub keeps what looks like a mistyped local path from being sent there.
func mayBeOnHub(model string) bool {
	owner, _, owned := strings.Cut(model, "/")
	local := owned && files.Exists(owner) || slices.Contains(fileEndings, filepath.Ext(model))
	return hubName.MatchString(model) && !local
}

var errOffline = errors.New("HF_HUB_OFFLINE is set")

// advice says what to fetch, where the hub was out of reach.
func advice(failure error, model string, wanted []File) string {
	if _, unreachable := errors.AsType[net.Error](failure); !unreachable && !errors.Is(failure, errOffline) {
		return ""
	}
	var patterns strings.Builder
	for _, file := range wanted {
		patterns.WriteString(" --include " + file.names[0])
	}
	return fmt.Sprintf("\nOn a machine with a connection, run `hf download %s%s --local-dir model`, copy that folder here, and give it in place of the name",
		model, &patterns)
}

// fromHub brings the cache up to date. Where that fails, what it holds already will do.
func fromHub(ctx context.Context, model string, wanted []File) (string, error) {
	home, err := readEnvironment()
	if err != nil {
		return "", err
	}
	kept := home.cacheOf(model)
	folder, lack := kept.find(wanted)
	if home.offline && lack != nil {
		return "", fmt.Errorf("%w, and %w", errOffline, lack)
	} else if home.offline {
		return folder, nil
	}
	newest, err := kept.update(ctx, newClient(home, model, lack != nil), wanted)
	if err != nil && lack == nil && ctx.Err() == nil {
		return folder, nil
	}
	return newest, err
}

// findAll asks for the names of each file until one is there.
func findAll(wanted []File, has func(file File, name string) (bool, error)) error {
	for _, file := range wanted {
		found := false
		for _, name := range file.names {
			there, err := has(file, name)
			if err != nil {
				return err
			}
			if there {
				found = true
				break
			}
		}
		if !found && !file.optional {
			return fmt.Errorf("it has no %s", strings.Join(file.names, " or "))
		}
	}
	return nil
}
