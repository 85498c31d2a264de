package hub

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// environment is what huggingface_hub's variables say.
type environment struct {
	endpoint, cache, token string
	offline                bool
	// The longest waits for a file's description, and for its next bytes.
	describeTimeout, downloadTimeout time.Duration
}

func readEnvironment() (environment, error) {
	user, homeless := os.UserHomeDir()
	path := func(otherwise string, names ...string) string {
		value := os.ExpandEnv(firstSet(names...))
		if value == "~" || strings.HasPrefix(value, "~/") {
			value = user + value[1:]
		}
		return cmp.Or(value, otherwise)
	}
	if homeless != nil && firstSet("XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE") == "" {
		return environment{}, fmt.Errorf("set HF_HOME to a folder for its cache, since %w", homeless)
	}
	home := path(filepath.Join(path(filepath.Join(user, ".cache"), "XDG_CACHE_HOME"), "huggingface"), "HF_HOME")
	e := environment{
		endpoint:        strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"),
		cache:           path(filepath.Join(home, "hub"), "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"),
		offline:         isTrue(firstSet("HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE")),
		describeTimeout: timeout("HF_HUB_ETAG_TIMEOUT"), downloadTimeout: timeout("HF_HUB_DOWNLOAD_TIMEOUT"),
	}
	if !isTrue(os.Getenv("HF_HUB_DISABLE_IMPLICIT_TOKEN")) {
		stored, _ := os.ReadFile(path(filepath.Join(home, "token"), "HF_TOKEN_PATH")) // public models need none
		e.token = strings.TrimSpace(cmp.Or(firstSet("HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"), string(stored)))
	}
	return e, nil
}

func firstSet(names ...string) (value string) {
	for _, name := range names {
		value = cmp.Or(value, os.Getenv(name))
	}
	return value
}

func isTrue(value string) bool {
	return slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(value))
}

func timeout(name string) time.Duration {
	const usual = 10 // seconds, as in Python
	seconds, _ := strconv.ParseUint(os.Getenv(name), 10, 32)
	return time.Duration(cmp.Or(seconds, usual)) * time.Second
}
