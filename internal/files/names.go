package files

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"
)

var schemes = []string{"s3://", "gs://"}

// BucketOf returns the s3://bucket at the start of a URL, and "" for a path on the disk.
func BucketOf(name string) string {
	for _, scheme := range schemes {
		if rest, ok := strings.CutPrefix(name, scheme); ok {
			bucket, _, _ := strings.Cut(rest, "/")
			return scheme + bucket
		}
	}
	return ""
}

// keyOf returns what follows the bucket in a URL, with no slash at either end.
func keyOf(url string) string { return path.Clean("/" + url[len(BucketOf(url)):])[1:] }

// CheckURL refuses what may be a URL with a credential in it, and does not repeat it.
func CheckURL(text string) error {
	for _, scheme := range schemes {
		_, rest, found := strings.Cut(text, scheme)
		bucket, _, _ := strings.Cut(rest, "/")
		if found && (bucket == "" || strings.ContainsAny(bucket, ":@") || strings.Contains(rest, "?")) {
			return fmt.Errorf("a URL must be %sBUCKET/PATH, with no user, port or query: credentials and endpoints come from the environment", scheme)
		}
	}
	return nil
}

// Join is [filepath.Join], which would take a slash out of a URL. Nothing is above a bucket.
func Join(first string, more ...string) string {
	if root := BucketOf(first); root != "" {
		return strings.TrimSuffix(root+"/"+keyOf(first+"/"+strings.Join(more, "/")), "/")
	}
	return filepath.Join(append([]string{first}, more...)...)
}

// Dir is [filepath.Dir].
func Dir(name string) string {
	if BucketOf(name) != "" {
		return Join(name, "..")
	}
	return filepath.Dir(name)
}

// Abs is [filepath.Abs].
func Abs(name string) (string, error) {
	if BucketOf(name) != "" {
		return Join(name), nil
	}
	return filepath.Abs(name)
}
