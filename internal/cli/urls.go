package cli

import (
	"regexp"

	"github.com/alecthomas/kong"

	"foxing/internal/files"
)

// checkArguments comes before parsing, whose errors repeat what was typed.
func checkArguments(args []string) error {
	for _, arg := range args {
		if err := files.CheckURL(arg); err != nil {
			return usageError{err}
		}
	}
	return nil
}

var scheme = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+]*://`)

// checkOut keeps a URL from becoming a local folder called "s3:", where results would be lost with
// the node. An --out that can write to buckets has the tag `bucket:""`.
func checkOut(command *kong.Context) error {
	for _, flag := range command.Flags() {
		out, _ := command.FlagValue(flag).(string)
		switch kind := scheme.FindString(out); {
		case flag.Name != "out" || kind == "":
		case !flag.Tag.Has("bucket"):
			return Usagef("this command's --out must be a local path, not a URL")
		case files.At(out).OnDisk():
			return Usagef("--out takes a folder, s3:// or gs://, but not %s", kind)
		}
	}
	return nil
}
