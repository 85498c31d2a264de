package checkpoint

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/gomlx/go-huggingface/hub"
)

// hubName is the form owner/model.
var hubName = regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`)

// locate returns the folder of a checkpoint, after downloading it if the name is the hub's.
func locate(ctx context.Context, name string) (string, error) {
	info, err := os.Stat(name)
	switch {
	case err == nil && info.IsDir():
		return name, nil
	case err == nil:
		return "", fmt.Errorf("%s is a file; a checkpoint is the folder that holds %s and %s", name, configName, weightsName)
	case !hubName.MatchString(name) || exists(filepath.Dir(name)): // a mistyped local path is not sent to the hub
		return "", fmt.Errorf("there is no checkpoint folder %s", name)
	}
	folder, err := download(ctx, name)
	if err != nil {
		return "", fmt.Errorf("%s is not a folder, and the Hugging Face hub did not serve it: %w", name, err)
	}
	return folder, nil
}

// download fetches a model into the cache that Python's libraries use, unless it is there.
func download(ctx context.Context, name string) (string, error) {
	repository := hub.New(name).WithProgressBar(false)
	repository.Verbosity = 0 // it would print on stdout
	if err := repository.DownloadInfo(false); err != nil {
		return "", err
	}
	files := []string{configName, weightsName}
	if !repository.HasFile(weightsName) {
		files[1] = pickleName
	}
	if repository.HasFile(preprocessorName) {
		files = append(files, preprocessorName)
	}
	paths, err := repository.DownloadFilesCtx(ctx, files...)
	if err != nil {
		return "", err
	}
	return filepath.Dir(paths[0]), nil
}
