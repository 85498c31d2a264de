package cli

import (
	"fmt"
	"os"

	"foxing/pipeline"
	"foxing/scan"
)

// ScanFlags limit the scans that a command reads. Embed them with `embed:""`.
type ScanFlags struct {
	MaxMegapixels float64 `default:"500" placeholder:"N" help:"Set aside any larger page (default: 500)."`
}

// Input checks the flags and returns what they mean for the scans at some paths.
func (f ScanFlags) Input(paths []string) (scan.Input, error) {
	if !(f.MaxMegapixels > 0) {
		return scan.Input{}, Usagef("--max-megapixels is %g; it must be more than 0", f.MaxMegapixels)
	}
	return scan.Input{Paths: paths, MaxMegapixels: f.MaxMegapixels, Notes: os.Stderr}, nil
}

// FileFlags are the flags of commands that write files for each scanned page. Embed them with `embed:""`.
type FileFlags struct {
	Out       string        `required:"" short:"o" placeholder:"DIR" bucket:"" help:"The folder for the results, which may be in s3:// or gs://."`
	Overwrite bool          `help:"Also replace Foxing's files that were made with other settings, or edited since. Other files are never replaced."`
	Workers   int           `placeholder:"N" help:"Parallel workers (default: the CPUs available). Never changes the output."`
	Part      pipeline.Part `placeholder:"I/N" help:"Do only part I (from 0) of N."`
	Quiet     bool          `short:"q" help:"Show no progress and no summary."`
}

// Output checks the flags and returns what they mean.
func (f *FileFlags) Output() (scan.Output, error) {
	out := scan.Output{Folder: f.Out, Overwrite: f.Overwrite, Workers: f.Workers, Part: f.Part, Warnings: os.Stderr}
	if !f.Quiet {
		out.Progress = os.Stderr
	}
	if f.Out == "" || f.Out == "-" {
		return out, Usagef("--out must name a folder")
	}
	return out, CheckWorkers(f.Workers)
}

// FinishFiles turns the result of such a command into its error.
func FinishFiles(summary scan.Summary, err error) error {
	if summary.Replaceable > 0 {
		fmt.Fprintf(os.Stderr, "pages whose earlier files --overwrite would replace: %d\n", summary.Replaceable)
	}
	if err == nil && summary.Rejects > 0 {
		return ErrRejects
	}
	return err
}
