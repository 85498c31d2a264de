package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"foxing/internal/files"
)

// branch is the one whose newest commit is used.
const branch = "main"

// cache is one model's folder in huggingface_hub's layout:
//
//	refs/main                the commit that the branch was at
//	blobs/ETAG               the contents of files
//	snapshots/COMMIT/NAME    links to those
//	.no_exist/COMMIT/NAME    empty, for each file that the commit is known to lack
type cache struct{ folder string }

func (c cache) path(parts ...string) string { return filepath.Join(c.folder, filepath.Join(parts...)) }

// commit returns what the branch was at, or "".
func (c cache) commit() string {
	ref, _ := os.ReadFile(c.path("refs", branch)) // the model may never have been downloaded
	return commitForm.FindString(strings.TrimSpace(string(ref)))
}

// find returns the branch's snapshot if it has the files.
func (c cache) find(wanted []File) (string, error) {
	commit := c.commit()
	if commit == "" {
		return "", fmt.Errorf("it is not in the cache %s", filepath.Dir(c.folder))
	}
	err := findAll(wanted, func(file File, name string) (bool, error) {
		held := sound(c.path("snapshots", commit, name))
		if !held && file.decisive && !files.Exists(c.path(".no_exist", commit, name)) {
			return false, fmt.Errorf("%s was never downloaded", name)
		}
		return held, nil
	})
	if err != nil {
		return "", fmt.Errorf("the copy in %s is not whole: %w", c.folder, err)
	}
	return c.path("snapshots", commit), nil
}

// update downloads what is missing of the branch's newest commit, and returns its snapshot.
func (c cache) update(ctx context.Context, hub *client, wanted []File) (string, error) {
	commit := branch // until the hub has said which that is
	err := findAll(wanted, func(_ File, name string) (bool, error) {
		if sound(c.path("snapshots", commit, name)) {
			return true, nil
		} else if files.Exists(c.path(".no_exist", commit, name)) {
			return false, nil
		}
		file, err := hub.describe(ctx, commit, name)
		if err != nil {
			return false, err
		}
		if commit == branch && file.commit != "" {
			commit = file.commit
		}
		if !file.absent {
			return true, c.add(ctx, hub, commit, name, file)
		}
		if commit != branch {
			_ = files.WriteWhole(c.path(".no_exist", commit, name), nil) // at worst the hub is asked again
		}
		return false, nil
	})
	if err != nil {
		return "", err
	}
	// Last, so that an update that breaks off leaves the earlier snapshot in use.
	if c.commit() != commit {
		_ = files.WriteWhole(c.path("refs", branch), []byte(commit)) // the cache may be read-only, and yet whole
	}
	return c.path("snapshots", commit), nil
}

var errAlreadyThere = errors.New("another process has downloaded it")

func (c cache) add(ctx context.Context, hub *client, commit, name string, file description) error {
	blob, link := c.path("blobs", file.etag), c.path("snapshots", commit, name)
	if sound(link) {
		return nil
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(blob), 0o777), os.MkdirAll(filepath.Dir(link), 0o777)); err != nil {
		return err
	}
	err := hub.retry(ctx, func() error {
		return files.Replace(blob, func(w io.Writer) error {
			if sound(blob) { // processes take turns here
				return errAlreadyThere
			}
			return hub.download(ctx, commit, name, file, w)
		})
	})
	if err != nil && !errors.Is(err, errAlreadyThere) {
		return err
	}
	if sound(link) {
		return nil
	}
	target, err := filepath.Rel(filepath.Dir(link), blob)
	if err != nil {
		return err
	}
	_ = os.Remove(link) // if there is one, it leads to nothing of use
	if err := os.Symlink(target, link); err == nil || errors.Is(err, fs.ErrExist) {
		return nil
	}
	return os.Rename(blob, link) // as Python does on a file system without links
}

// sound reports whether a file is there, and is not a proxy's page that some client took for it.
func sound(path string) bool {
	head := make([]byte, 512)
	n, err := files.At(path).ReadAt(head, 0)
	return (err == nil || errors.Is(err, io.EOF)) && !isPage(head[:n])
}

func isPage(head []byte) bool { return strings.HasPrefix(http.DetectContentType(head), "text/html") }
