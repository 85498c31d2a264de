package cli

import (
	"os"
	"runtime/debug"

	"foxing/datasets/scans"
	"foxing/pipeline"
)

// FileFlags are the flags of commands that write files for each scanned page. Embed them with `embed:""`.
type FileFlags struct {
	Out       string        `required:"" short:"o" placeholder:"DIR" bucket:"" help:"The folder for the results, which may be in s3:// or gs://."`
	Overwrite bool          `help:"Replace files that differ from the new ones."`
	Workers   uint16        `placeholder:"N" help:"Parallel workers (default: the CPUs available). Never changes the output."`
	Part      pipeline.Part `placeholder:"I/N" help:"Do only part I (from 0) of N."`
	Quiet     bool          `short:"q" help:"Show no progress and no summary."`
}

// Output checks the flags and returns what they mean.
func (f *FileFlags) Output() (scans.FileOutput, error) {
	out := scans.FileOutput{Folder: f.Out, Overwrite: f.Overwrite, Workers: int(f.Workers), Part: f.Part, Warnings: os.Stderr}
	if !f.Quiet {
		out.Progress = os.Stderr
	}
	if f.Out == "" || f.Out == "-" {
		return out, Usagef("--out must name a folder")
	}
	return out, nil
}

// FinishFiles turns the result of such a command into its error.
func FinishFiles(summary scans.FileSummary, err error) error {
	if err == nil && summary.Rejects > 0 {
		return ErrRejects
	}
	return err
}

// KeepHeapSmall is for commands that hold whole scans. Their heap is mostly pixels, which cost
// nothing to trace, so it need not double between collections.
func KeepHeapSmall() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(20)
	}
}
